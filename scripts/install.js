// Installs the dependencies unless they already match the lockfile. It runs on the user's Node, before any exist.
// A shell remembers where it found `node`, so what follows this needs a new one, as `npm run` gives, to get Node 24.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";

const packagesOf = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, "utf8")).packages : {});

// npm cannot tell whether there is an NVIDIA GPU, and its two builds of the engine are a third of the install.
const cudaBuilds = ["cuda", "cuda-ext"].map((name) => `node_modules/@node-llama-cpp/linux-x64-${name}`);
const wantsCuda = Boolean(process.env.ROOST_CUDA) || ["/dev/nvidiactl", "/usr/lib/wsl/lib/libcuda.so"].some(existsSync);

const installed = packagesOf("node_modules/.package-lock.json");
const upToDate =
  Object.entries(packagesOf("package-lock.json")).every(
    ([path, { version, optional }]) =>
      path === "" || installed[path]?.version === version || (optional && !installed[path]),
  ) && !(wantsCuda && cudaBuilds.some((path) => installed[path] && !existsSync(path)));

if (!upToDate) {
  console.log("Installing Roost's dependencies. This takes a minute or two the first time.");
  // Every native part comes prebuilt, so no package needs its install script.
  execFileSync("npm", ["ci", "--ignore-scripts", "--include=dev", "--include=optional", "--loglevel=error"], {
    stdio: "inherit",
  });
  if (!wantsCuda) for (const path of cudaBuilds) rmSync(path, { recursive: true, force: true });
}

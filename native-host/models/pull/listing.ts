import { readdir, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { z } from "zod";
import { RoostError } from "../../../contracts/errors.ts";
import { partsOf } from "../names.ts";
import { encodePath, type HubSource, hubEndpoint } from "../source.ts";
import { answerTimeoutMs, askHub, type HubAnswer, request } from "./http.ts";

const mostPages = 100;

export type SourceFile = {
  /** Relative to the repository or folder. */
  path: string;
  /** A URL, or a path on this machine. */
  location: string;
  size?: number;
  sha256?: string;
  /** Changes when the content does. Without one, a partial download cannot be trusted. */
  version?: string;
  /** The server's own name for this version, for If-Range. */
  validator?: string;
};

const treePage = z.array(
  z.object({
    type: z.string(),
    path: z.string(),
    size: z.int().optional(),
    oid: z.string().optional(),
    lfs: z.object({ oid: z.string() }).nullish(),
  }),
);

export async function listHub({ repository, revision }: HubSource, env: NodeJS.ProcessEnv): Promise<SourceFile[]> {
  const endpoint = hubEndpoint(env);
  const branch = encodeURIComponent(revision);
  const files: SourceFile[] = [];
  let next: string | undefined = `${endpoint}/api/models/${repository}/tree/${branch}?recursive=true`;
  for (let page = 0; next; page++) {
    if (page === mostPages) {
      throw new RoostError("download_failed", `${repository} has too many files to list. Pull one by its direct URL.`);
    }
    const { value: entries, headers }: HubAnswer<typeof treePage> = await askHub(next, treePage, {
      env,
      subject: repository,
    });
    for (const { path, size, oid, lfs } of entries.filter(({ type }) => type === "file")) {
      const location = `${endpoint}/${repository}/resolve/${branch}/${encodePath(path)}`;
      // The hub masks the checksums of a gated repository for those who may not read it.
      const sha256 = lfs && /^[0-9a-f]{64}$/.test(lfs.oid) ? lfs.oid : undefined;
      files.push({ path, location, size, sha256, version: sha256 ?? oid });
    }
    const link: string | undefined = /<([^>]+)>;\s*rel="?next"?/.exec(headers.get("link") ?? "")?.[1];
    next = link && new URL(link, next).href;
  }
  return files;
}

/** The file at a URL, with its sibling parts if it is split. */
export async function listUrl(url: URL, env: NodeJS.ProcessEnv): Promise<SourceFile[]> {
  const files: SourceFile[] = [];
  for (const pathname of partsOf(url.pathname)) {
    const location = Object.assign(new URL(url), { pathname }).href;
    const path = basename(decodeURIComponent(pathname));
    // Signed URLs refuse HEAD, so ask for the first byte instead.
    const { headers, status, body } = await request(location, {
      env,
      subject: path || "/",
      headers: { range: "bytes=0-0" },
      signal: AbortSignal.timeout(answerTimeoutMs),
    });
    await body?.cancel().catch(() => {});
    const length = status === 206 ? headers.get("content-range")?.split("/")[1] : headers.get("content-length");
    const strongTag = headers.get("etag")?.startsWith("W/") ? undefined : headers.get("etag");
    const validator = strongTag ?? headers.get("last-modified") ?? undefined;
    files.push({ path, location, size: Number(length) || undefined, validator, version: validator });
  }
  return files;
}

/** A folder's files, or one file with its sibling parts. */
export async function listLocal(path: string): Promise<{ files: SourceFile[]; isFolder: boolean }> {
  const describe = async (location: string): Promise<SourceFile> => {
    const { size, mtimeMs } = await stat(location);
    return { path: basename(location), location, size, version: `${mtimeMs}` };
  };
  try {
    const stats = await stat(path);
    if (!stats.isDirectory() && !stats.isFile())
      throw new RoostError("model_invalid", `${path} is not a regular file.`);
    if (stats.isFile()) {
      return { files: await Promise.all(partsOf(path).map(describe)), isFolder: false };
    }
    const wanted = /\.(gguf|safetensors|json|jinja)$/i;
    const names = (await readdir(path)).filter((name) => wanted.test(name) && !name.startsWith("."));
    return { files: await Promise.all(names.map((name) => describe(join(path, name)))), isFolder: true };
  } catch (error) {
    const { code, path: failed } = error as NodeJS.ErrnoException;
    if (code === "EACCES")
      throw new RoostError("invalid_request", `Roost may not read ${failed}. Check its permissions.`);
    if (code !== "ENOENT" && code !== "ENOTDIR") throw error;
    throw new RoostError("model_not_found", `There is nothing at ${failed}. Check the path.`);
  }
}

import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

const pageSize = 3;
const hash = (algorithm, content) => createHash(algorithm).update(content).digest("hex");

async function serve(handle) {
  const server = createServer(handle).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

function search(repositories, parameters) {
  const words = parameters.get("search").toLowerCase().split(" ");
  return Object.entries(repositories)
    .filter(([id]) => words.every((word) => id.toLowerCase().includes(word)))
    .filter(
      ([, files]) => parameters.get("filter") !== "gguf" || Object.keys(files).some((file) => file.endsWith(".gguf")),
    )
    .map(([id], index) => ({
      _id: hash("md5", id),
      id,
      downloads: 9000 - index,
      likes: 3,
      gated: id.includes("Gated") && "manual",
      pipeline_tag: id.includes("Painter") ? "text-to-image" : "text-generation",
      gguf: { total: 8.2e9 },
    }))
    .slice(0, Number(parameters.get("limit")));
}

/**
 * A model hub in the shape of Hugging Face's: a search, a paged file tree, and files that redirect to a store on another origin.
 * Set `intercept` to script a fault; it returns true if it answered.
 */
export async function scriptedHub(repositories = {}) {
  const hub = { repositories, requests: [], intercept: (_asked) => false, url: "", storeUrl: "" };
  const handler = (place, answer) => (request, response) => {
    const url = new URL(request.url, hub.url);
    const asked = { place, url, path: decodeURIComponent(url.pathname), headers: request.headers, response };
    hub.requests.push(asked);
    if (!hub.intercept(asked)) answer(asked);
  };

  hub.url = await serve(
    handler("hub", ({ url, path, response }) => {
      if (path === "/api/models") return response.end(JSON.stringify(search(repositories, url.searchParams)));
      const [, repository, file] = /^\/(?:api\/models\/)?([^/]+\/[^/]+)\/(?:tree\/[^/]+|resolve\/[^/]+\/(.+))$/.exec(
        path,
      );
      if (!repositories[repository]) return response.writeHead(401).end();
      if (file)
        return response.writeHead(302, { location: `${hub.storeUrl}/${repository}/${encodeURIComponent(file)}` }).end();
      const entries = Object.entries(repositories[repository]).map(([path, content]) => ({
        type: "file",
        path,
        size: Buffer.byteLength(content),
        oid: hash("sha1", content),
        lfs: /\.(gguf|safetensors)$/.test(path) ? { oid: hash("sha256", content) } : undefined,
      }));
      const end = Number(url.searchParams.get("cursor")) + pageSize;
      if (end < entries.length)
        response.setHeader("link", `<${hub.url}${path}?recursive=true&cursor=${end}>; rel="next"`);
      response.end(JSON.stringify(entries.slice(end - pageSize, end)));
    }),
  );

  hub.storeUrl = await serve(
    handler("store", ({ path, headers, response }) => {
      const [, repository, file] = /^\/([^/]+\/[^/]+)\/(.+)$/.exec(path);
      if (!repositories[repository]?.[file]) return response.writeHead(404).end();
      const content = Buffer.from(repositories[repository][file]);
      const etag = `"${hash("sha1", content)}"`;
      const range = (headers["if-range"] ?? etag) === etag && /^bytes=(\d+)-(\d*)$/.exec(headers.range ?? "");
      if (!range) return response.writeHead(200, { etag, "content-length": content.length }).end(content);
      const [from, to] = [Number(range[1]), Number(range[2] || content.length - 1)];
      response.writeHead(206, { etag, "content-range": `bytes ${from}-${to}/${content.length}` });
      response.end(content.subarray(from, to + 1));
    }),
  );
  return hub;
}

/** Makes the next whole download of `content` stop after `bytes`, by hanging or by dropping the connection. */
export function interruptOnce(hub, content, bytes, how) {
  hub.intercept = ({ place, headers, response }) => {
    if (place !== "store" || headers.range) return false;
    hub.intercept = () => false;
    response.writeHead(200, { "content-length": content.length });
    response.write(content.subarray(0, bytes), () => how === "drop" && response.socket.end());
    return true;
  };
}

export const rangesAsked = (hub) =>
  hub.requests.filter(({ place }) => place === "store").map(({ headers }) => headers.range);

import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";

/** Unlike fetch, this lets a test set Host, Origin and the Sec-Fetch headers. */
export async function ask(url, method, path, headers = {}, body = undefined) {
  const [response] = await once(request(url + path, { method, headers, agent: false }).end(body), "response");
  return { status: response.statusCode, headers: response.headers, text: await text(response) };
}

export const bearer = (key) => ({ authorization: `Bearer ${key}` });

export interface Server {
  url: string;
  token?: string;
}

export function openSocket({ url, token }: Server, path: string | URL): WebSocket {
  const address = new URL(path, url.replace(/^http/, "ws"));
  // Only Node takes headers here. A browser sends its cookie.
  return Reflect.construct(WebSocket, token ? [address, { headers: { authorization: `Bearer ${token}` } }] : [address]);
}

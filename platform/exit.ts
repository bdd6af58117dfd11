/**
 * The one way out to the network. Each request is logged by purpose and origin, never by content. Redirects are
 * not followed, so that a key or a prompt goes only where the owner pointed it.
 */
export function exit(purpose: string): typeof fetch {
  return (input, init) => {
    const request = new Request(input, { ...init, redirect: "manual" });
    console.log(`outbound ${request.method} ${new URL(request.url).origin} for ${purpose}`);
    return fetch(request);
  };
}

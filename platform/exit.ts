/**
 * The one way out to the network. Each request is logged by purpose and origin, never by content. Redirects are
 * not followed, so that a key or a prompt goes only where the owner pointed it.
 */
export function exit(purpose: string): typeof fetch {
  return (input, init) => {
    const { url, method } = input instanceof Request ? input : { url: input, method: "GET" };
    console.log(`outbound ${init?.method ?? method} ${new URL(url).origin} for ${purpose}`);
    return fetch(input, { ...init, redirect: "manual" });
  };
}

/** Which feature answers in a model's place. */

export interface BackendAgent {
  id: string;
  name: string;
  description: string;
}

/** `SCHEME:REST` is for the feature with that scheme, and any other id for the one with none. */
export function backendOf<Backend extends { scheme?: string }>(features: { backend?: Backend }[], id: string): Backend {
  const all = features.flatMap(({ backend }) => backend ?? []);
  const backend = all.find(({ scheme }) => scheme && id.startsWith(`${scheme}:`)) ?? all.find(({ scheme }) => !scheme);
  if (!backend) throw new Error(`No feature has the back end ${id}.`);
  return backend;
}

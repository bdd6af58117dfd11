import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const require = createRequire(import.meta.url);

export const version: string = (require("#package.json") as { version: string }).version;

/** A file of the installed package, found the same way from the source and from the bundle. */
export function packageFile(...path: string[]): string {
  return join(dirname(require.resolve("#package.json")), ...path);
}

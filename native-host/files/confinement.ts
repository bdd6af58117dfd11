import { realpath, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { RoostError } from "../../contracts/errors.ts";
import { expandPath } from "../home/layout.ts";

function contains(folder: string, path: string): boolean {
  return relative(folder, path).split(sep)[0] !== "..";
}

/** Resolves links in as much of the path as exists, so that a missing file is judged by where it would be. */
async function resolveLinks(path: string): Promise<string> {
  return realpath(path).catch(async () => join(await resolveLinks(dirname(path)), basename(path)));
}

/** Keeps file tools inside a working folder and out of Roost's home. */
export class Confinement {
  readonly #home: string;

  constructor(home: string) {
    this.#home = home;
  }

  async folder(path: string): Promise<string> {
    const refuse = (why: string): RoostError =>
      new RoostError("invalid_request", `The working folder ${path} ${why}.`, { param: "working_folder" });
    if (!isAbsolute(path) && !/^~($|\/)/.test(path)) throw refuse("is relative. Give its full path");
    const real = await resolveLinks(expandPath(path));
    if (!(await stat(real).catch(() => undefined))?.isDirectory()) {
      throw refuse("is missing or is not a folder. Create it, or choose another");
    }
    if (await this.#inHome(real)) throw refuse("is inside Roost's home, which tools may not read. Choose another");
    return real;
  }

  async file(folder: string, path: string): Promise<string> {
    const root = await this.folder(folder);
    const real = await resolveLinks(resolve(root, path));
    if (!contains(root, real)) {
      throw new RoostError("forbidden", `${path} is outside the working folder. Use a path inside it.`);
    }
    if (await this.#inHome(real)) throw new RoostError("forbidden", `${path} is in Roost's home, which is off limits.`);
    return real;
  }

  async #inHome(path: string): Promise<boolean> {
    return contains(await realpath(this.#home), path);
  }
}

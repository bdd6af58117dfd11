import { RoostError } from "../../contracts/errors.ts";
import type { ModelFile } from "./protocol.ts";

export function invalidModel({ id }: ModelFile, cause: string): RoostError {
  return new RoostError(
    "model_invalid",
    `${id} could not be loaded: ${cause}. Its file is damaged or of a kind that the engine cannot run. ` +
      `Remove it with \`roost rm ${id}\` and pull it again, or pick another model.`,
  );
}

import { RoostClient } from "../../client/index.ts";

/** Always the server that sent this page: nothing in the address can point it elsewhere. */
export const api = new RoostClient(location.origin);

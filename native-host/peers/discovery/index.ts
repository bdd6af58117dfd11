export { consentOf } from "./consent.ts";
export { Responder } from "./responder.ts";
export { search } from "./search.ts";

// The package's public API. Importing it fetches nothing and touches no browser global.

export { load } from "./classifier.js";
export { AislewiseError, type ErrorCode } from "./errors.js";
export type * from "./types.js";

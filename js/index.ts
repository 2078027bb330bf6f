// The package's public API. Importing it fetches nothing and touches no browser global.

export { AislewiseError, type ErrorCode } from "./errors.js";
export { load, loadTaxonomy } from "./load.js";
export type * from "./types.js";

// The package's public API. Importing it fetches nothing and touches no browser global.

export { AislewiseError, type ErrorCode } from "./errors.js";
export { load } from "./load.js";
export { loadTaxonomy } from "./model/taxonomy.js";
export type * from "./types.js";

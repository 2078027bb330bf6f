// The package's public API. Importing it fetches nothing and touches no browser global.

export { load, loadTaxonomy } from "./api/load.js";
export { AislewiseError } from "./common/errors.js";
export type * from "./common/types.js";
export type { Answer, Correction, Corrections, ErrorCode, Quality, Step, Suggestion } from "./generated.js";

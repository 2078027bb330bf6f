import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";

/**
 * The rows of a catalogue.
 * @param {...string} path
 * @returns {Record<string, string>[]}
 */
export function readRows(...path) {
  return parse(readFileSync(join(...path)), { columns: true, bom: true });
}

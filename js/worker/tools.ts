// A worker that reads and writes people's files.

import * as tools from "#tools";
import type { Bytes } from "../common/setting.js";
import type { Columns, Product, RowOutcome } from "../generated.js";
import { serve } from "./serve.js";

interface Written {
  bytes: Bytes;
  extension: string;
  review?: Bytes;
  summary: string;
}

let catalogue: tools.Catalogue;

const api = {
  decodePhoto: (file: ArrayBuffer) => tools.decodePhoto(new Uint8Array(file)) as Bytes,

  taxonomyJson: (file: Bytes, name: string) => tools.taxonomyJson(file, name),
  describeTaxonomy: (file: Bytes, name: string) => tools.describeTaxonomy(file, name),
  labelledCsv: (rows: Omit<Product, "row">[]) => tools.labelledCsv(rows) as Bytes,

  maxCatalogueBytes: () => tools.Catalogue.maxBytes(),
  readCatalogue(file: Bytes, name: string, columns: Columns, extension?: string) {
    catalogue = tools.Catalogue.parse(file, name, columns, extension);
    return { description: catalogue.describe(), listings: catalogue.listings() };
  },
  checkFill: (taxonomy: string, column: string) => catalogue.checkFill(taxonomy, column),
  doubts: (taxonomy: string, outcomes: RowOutcome[]) => catalogue.doubts(taxonomy, outcomes),
  writeCatalogue: (taxonomy: string, outcomes: RowOutcome[], fill?: string) =>
    (fill === undefined
      ? catalogue.withAnswers(taxonomy, outcomes)
      : catalogue.filled(taxonomy, outcomes, fill)) as Written,
};
export type ToolsApi = typeof api;

serve(api);

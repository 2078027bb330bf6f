// `aislewise/catalogue`: reads a shop's file, and writes it back with categories, as the command line does.

import { settingOf } from "./api/options.js";
import type { TaxonomyJson } from "./common/types.js";
import { type Answer, type Columns, MAX_TAXONOMY_BYTES, type Product, type RowOutcome } from "./generated.js";
import { startOf } from "./loading/download.js";
import { startToolsThread, withTools } from "./pool/thread.js";

export type { Columns, Product };

export interface CatalogueOptions {
  columns?: Columns;
  /** `"csv"`, `"tsv"` or `"xlsx"`, for a result of another kind than the file. */
  extension?: string;
  assetsUrl?: string | URL;
}

/** A classifier's answer, why there is none, or the id of the category that a person chose. */
export type Outcome = Answer | Error | string;

export interface Written {
  file: File;
  /** With `fill`, a spreadsheet of the rows that were left empty. */
  review?: File;
  summary: string;
}

export interface Catalogue {
  /** Which columns and dialect were taken. */
  readonly description: string;
  readonly listings: readonly Product[];
  /** Fails if `write` would refuse to fill this column from this taxonomy. */
  checkFill(taxonomy: TaxonomyJson, column: string): Promise<void>;
  /** For each listing, why its own category needs review: an outcome disputes it, or it is not in the taxonomy. */
  doubts(taxonomy: TaxonomyJson, outcomes: readonly Outcome[]): Promise<(string | null)[]>;
  /** The file with our columns added, or with the empty cells of the column `fill` filled. Takes an outcome a listing. */
  write(taxonomy: TaxonomyJson, outcomes: readonly Outcome[], options?: { fill?: string }): Promise<Written>;
  dispose(): void;
}

export async function readCatalogue(
  file: File,
  { columns = {}, extension, assetsUrl }: CatalogueOptions = {},
): Promise<Catalogue> {
  const life = new AbortController();
  try {
    const tools = await startToolsThread(settingOf({ assetsUrl }, life.signal));
    const bytes = await startOf(file, await tools.call((remote) => remote.maxCatalogueBytes()));
    const stem = file.name.replace(/.*[/\\]|\.\w+(\.gz)?$/g, "");
    return {
      ...(await tools.call((remote) => remote.readCatalogue(bytes, file.name, columns, extension))),
      checkFill: (taxonomy, column) => tools.call((remote) => remote.checkFill(JSON.stringify(taxonomy), column)),
      doubts: (taxonomy, outcomes) => tools.call((it) => it.doubts(JSON.stringify(taxonomy), outcomes.map(tagged))),
      async write(taxonomy, outcomes, { fill } = {}) {
        const [json, all] = [JSON.stringify(taxonomy), outcomes.map(tagged)];
        const { bytes, extension, review, summary } = await tools.call((it) => it.writeCatalogue(json, all, fill));
        return {
          file: new File([bytes], `${stem}-${review ? "filled" : "classified"}.${extension}`),
          review: review && new File([review], `${stem}.review.xlsx`),
          summary,
        };
      },
      dispose: () => life.abort(),
    };
  } catch (thrown) {
    life.abort();
    throw thrown;
  }
}

function tagged(outcome: Outcome): RowOutcome {
  if (typeof outcome === "string") return { chosen: outcome };
  return outcome instanceof Error ? { error: outcome.message } : { answer: outcome };
}

/** Text for a person to check: a taxonomy's counts, a few of its paths, and the columns that are left out. */
export async function describeTaxonomy(
  file: File,
  { assetsUrl }: Pick<CatalogueOptions, "assetsUrl"> = {},
): Promise<string> {
  const [setting, bytes] = [
    settingOf({ assetsUrl }, new AbortController().signal),
    await startOf(file, MAX_TAXONOMY_BYTES),
  ];
  return withTools(setting, (remote) => remote.describeTaxonomy(bytes, file.name));
}

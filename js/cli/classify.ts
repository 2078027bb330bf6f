import { realpath } from "node:fs/promises";
import { basename, dirname, extname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { type Product, readCatalogue } from "../catalogue.js";
import { AislewiseError } from "../errors.js";
import { load, loadTaxonomy } from "../load.js";
import type { Listing, Quality } from "../types.js";
import { openFile, writeWhole } from "./files.js";
import { secondsSinceStart, showProgress, UsageError } from "./terminal.js";

const text = { type: "string" } as const;
const FLAGS = {
  output: { ...text, short: "o" },
  model: text,
  taxonomy: text,
  quality: text,
  fill: text,
  within: text,
  "leaves-only": { type: "boolean" },
  "title-column": text,
  "photo-column": text,
  "category-column": text,
} as const;

export async function classify(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({ args, options: FLAGS, allowPositionals: true });
  const { output, model, fill, within } = values;
  if (!output || positionals.length !== 1) throw new UsageError("classify takes one catalogue, and -o FILE");
  const reviewPath = join(dirname(output), `${basename(output, extname(output))}.review.xlsx`);
  if (
    fill !== undefined &&
    (await realpath(reviewPath).catch(() => null)) === (await realpath(positionals[0]).catch(() => undefined))
  )
    throw new Error(`${reviewPath}: the rows to review need a file of their own; name another output`);
  const columns = { title: values["title-column"], photo: values["photo-column"], category: values["category-column"] };
  const catalogue = await readCatalogue(await openFile(positionals[0]), {
    columns,
    extension: extname(output).slice(1),
  });
  console.error(catalogue.description);

  // No seller is waiting for a download.
  const quality = (values.quality ?? (model ? undefined : "best")) as Quality | undefined;
  const source = { model, quality, taxonomy: values.taxonomy && (await openFile(values.taxonomy)) };
  const tree = await loadTaxonomy(source);
  if (fill !== undefined) await catalogue.checkFill(tree, fill);
  const classifier = await load({ ...source, onProgress: showProgress });
  const { listings, missing } = await withPhotos(catalogue.listings, dirname(positionals[0]));
  const options = { within, leavesOnly: values["leaves-only"], onProgress: showProgress };
  const answers = await classifier.suggestAll(listings, options);
  classifier.dispose();
  for (const [at, cause] of missing) {
    const answer = answers[at];
    if (answer instanceof Error) answers[at] = new AislewiseError("bad-photo", cause);
    else answer.warnings.push(`the photo is not used: ${cause}`);
  }

  const { file, review, summary } = await catalogue.write(tree, answers, { fill });
  if (review) await writeWhole(reviewPath, new Uint8Array(await review.arrayBuffer()));
  await writeWhole(output, new Uint8Array(await file.arrayBuffer()));
  console.error(`${summary}\nWrote ${output}${review ? ` and ${reviewPath}` : ""} in ${secondsSinceStart()}`);
}

/** Photos' paths are relative to the catalogue. */
async function withPhotos(
  products: readonly Product[],
  folder: string,
): Promise<{ listings: Listing[]; missing: Map<number, string> }> {
  const missing = new Map<number, string>();
  const listings: Listing[] = [];
  for (const [at, { title, photo }] of products.entries()) {
    const isLocal = photo && !/^https?:/i.test(photo);
    const file = isLocal
      ? await openFile(resolve(folder, photo)).catch(({ message }: Error) => void missing.set(at, message))
      : null;
    listings.push({ title, photo: file });
  }
  return { listings, missing };
}

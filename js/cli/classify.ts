import { readdir } from "node:fs/promises";
import { basename, dirname, extname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { type Product, readCatalogue } from "../catalogue.js";
import { AislewiseError } from "../errors.js";
import { load, loadTaxonomy } from "../load.js";
import { MANIFEST } from "../model/parts.js";
import type { Listing, Quality } from "../types.js";
import { areSame, openFile, spareInputs, stampOf, writeWhole } from "./files.js";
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
  const [input] = positionals;
  if (fill !== undefined && ((await areSame(reviewPath, input)) || (await areSame(reviewPath, output))))
    throw new Error(`${reviewPath}: the rows to review need a file of their own; name another output`);
  const stamp = await stampOf(input);
  const columns = { title: values["title-column"], photo: values["photo-column"], category: values["category-column"] };
  const catalogue = await readCatalogue(await openFile(input), {
    columns,
    extension: extname(output).slice(1),
  });
  console.error(catalogue.description);
  const photos = catalogue.listings.map(({ photo }) => localPath(photo, dirname(input)));
  const otherInputs = [values.taxonomy, ...(await filesOfModel(model)), ...photos].flatMap((path) => path ?? []);
  await spareInputs(fill === undefined ? [output] : [output, reviewPath], otherInputs);

  // No seller is waiting for a download.
  const quality = (values.quality ?? (model ? undefined : "best")) as Quality | undefined;
  const source = { model, quality, taxonomy: values.taxonomy && (await openFile(values.taxonomy)) };
  const tree = await loadTaxonomy(source);
  if (fill !== undefined) await catalogue.checkFill(tree, fill);
  const classifier = await load({ ...source, onProgress: showProgress });
  const { listings, missing } = await withPhotos(catalogue.listings, photos);
  const options = { within, leavesOnly: values["leaves-only"], onProgress: showProgress };
  const answers = await classifier.suggestAll(listings, options);
  classifier.dispose();
  for (const [at, cause] of missing) {
    const answer = answers[at];
    if (answer instanceof Error) answers[at] = new AislewiseError("bad-photo", cause);
    else answer.warnings.push(`the photo is not used: ${cause}`);
  }

  const { file, review, summary } = await catalogue.write(tree, answers, { fill });
  if ((await stampOf(input)) !== stamp) throw new Error(`${input}: it changed during the run; run the command again`);
  if (review) await writeWhole(reviewPath, review);
  await writeWhole(output, file);
  console.error(`${summary}\nWrote ${output}${review ? ` and ${reviewPath}` : ""} in ${secondsSinceStart()}`);
}

/** Photos' paths are relative to the catalogue. */
function localPath(photo: string | null, folder: string): string | undefined {
  return photo && !/^https?:/i.test(photo) ? resolve(folder, photo) : undefined;
}

/** None if the model is at a URL. */
async function filesOfModel(model: string | undefined): Promise<string[]> {
  const folder = model && (basename(model) === MANIFEST ? dirname(model) : model);
  if (!folder) return [];
  const names = await readdir(folder).catch(() => []);
  return names.filter((name) => name === MANIFEST || name.endsWith(".bin")).map((name) => join(folder, name));
}

async function withPhotos(
  products: readonly Product[],
  paths: (string | undefined)[],
): Promise<{ listings: Listing[]; missing: Map<number, string> }> {
  const missing = new Map<number, string>();
  const listings: Listing[] = [];
  for (const [at, path] of paths.entries()) {
    const photo = path ? await openFile(path).catch(({ message }: Error) => void missing.set(at, message)) : null;
    listings.push({ title: products[at].title, photo });
  }
  return { listings, missing };
}

import { readdir } from "node:fs/promises";
import { basename, dirname, extname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { load, loadTaxonomy } from "../api/load.js";
import { readCatalogue } from "../catalogue.js";
import { describe } from "../common/errors.js";
import type { Listing } from "../common/types.js";
import { type Corrections, MANIFEST, type Quality } from "../generated.js";
import { areSame, openFile, spareInputs, stampOf, writeWhole } from "./files.js";
import { openTaxonomy } from "./taxonomy.js";
import { secondsSinceStart, showProgress, UsageError } from "./terminal.js";

const text = { type: "string" } as const;
const FLAGS = {
  output: { ...text, short: "o" },
  model: text,
  taxonomy: text,
  quality: text,
  corrections: text,
  fill: text,
  within: text,
  "leaves-only": { type: "boolean" },
  "title-column": text,
  "photo-column": text,
  "category-column": text,
  dialect: text,
  "path-separator": text,
  "list-separator": text,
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
  const columns = {
    title: values["title-column"],
    photo: values["photo-column"],
    category: values["category-column"],
    dialect: values.dialect,
    pathSeparator: values["path-separator"],
    listSeparator: values["list-separator"],
  };
  const catalogue = await readCatalogue(await openFile(input), {
    columns,
    extension: extname(output).slice(1),
  });
  console.error(catalogue.description);
  const photos = catalogue.listings.map(({ photo }) => localPath(photo, dirname(input)));
  const otherInputs = [values.taxonomy, values.corrections, ...(await filesOfModel(model)), ...photos].flatMap(
    (path) => path ?? [],
  );
  await spareInputs(fill === undefined ? [output] : [output, reviewPath], otherInputs);

  // No seller is waiting for a download.
  const quality = (values.quality ?? (model ? undefined : "best")) as Quality | undefined;
  const source = { model, quality, taxonomy: values.taxonomy && (await openTaxonomy(values.taxonomy)) };
  const tree = await loadTaxonomy(source);
  if (fill !== undefined) await catalogue.checkFill(tree, fill);
  const corrections = values.corrections === undefined ? null : await readCorrections(values.corrections);
  const classifier = await load({
    ...source,
    taxonomy: source.taxonomy && tree,
    corrections,
    onProgress: showProgress,
  });
  const listings: Listing[] = [];
  for (const [at, path] of photos.entries()) {
    // The classifier takes an error in place of a photo, and treats it as any other that it cannot use.
    const photo = path ? await openFile(path).catch((error: unknown) => error as File) : null;
    listings.push({ title: catalogue.listings[at].title, photo });
  }
  const options = { within, leavesOnly: values["leaves-only"], onProgress: showProgress };
  const answers = await classifier.suggestAll(listings, options);
  classifier.dispose();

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

async function readCorrections(path: string): Promise<Corrections> {
  const text = await (await openFile(path)).text();
  try {
    return JSON.parse(text) as Corrections;
  } catch (cause) {
    throw new Error(`${path}: corrections must be what saveCorrections gave (${describe(cause)})`, { cause });
  }
}

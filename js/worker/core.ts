// A worker in this role holds the taxonomy, small text and the head, and gives the answers.

import type { Core, Taxonomy } from "#bindings";
import type { Answer, Progress, Quality, SuggestOptions } from "../types.js";
import { download, fetchParts, type Folder, openFolder, type Report } from "./download.js";
import { type EncodeNames, readNames } from "./names.js";
import { cpuModule, type Wasm } from "./wasm.js";

export interface Source {
  folderUrl: string;
  /** A raw taxonomy, or its URL, to use in place of the folder's. */
  taxonomy?: Blob | string;
  quality?: Quality;
}

/** What the large encoders made of a listing. */
export interface Evidence {
  largeText?: Float32Array;
  photo?: Float32Array;
  photoError?: string;
}

export type Choice = Omit<SuggestOptions, "signal">;

let wasm: Wasm;
let core: Core;
let folder: Folder;

/** Resolves when small text can answer titles. */
export async function open(
  source: Source,
  report: (task: Progress["task"], done: number, total: number) => void,
): Promise<{ folder: Folder; quality: Quality }> {
  wasm = await cpuModule();
  const downloaded: Report = (done, total) => report("download", done, total);
  // A bad taxonomy fails before anything large is fetched.
  const raw = source.taxonomy === undefined ? undefined : await readTaxonomy(source.taxonomy);
  folder = await openFolder(wasm, source.folderUrl);
  if (raw) {
    const [smallText] = await fetchParts(wasm, folder, ["small_text"], downloaded);
    core = new wasm.Core(raw, smallText);
    const encode: EncodeNames = (texts) => core.encodeNames(texts);
    await readNames(wasm, core, folder, "small_text", encode, (done, total) => report("names", done, total));
    return { folder, quality: source.quality ?? (core.defaultQuality() as Quality) };
  }
  const parts = await fetchParts(wasm, folder, ["small_text", "small_text_names", "taxonomy", "head"], downloaded);
  const [smallText, names, taxonomy, head] = parts;
  core = new wasm.Core(wasm.Taxonomy.load(taxonomy), smallText);
  core.loadNames("small_text", names);
  if (folder.parts.head) core.loadHead(head);
  return { folder, quality: source.quality ?? folder.quality };
}

export async function fetchLargeTextNames(): Promise<void> {
  const [names] = await fetchParts(wasm, folder, ["large_text_names"]);
  core.loadNames("large_text", names);
}

export function readLargeTextNames(encode: EncodeNames, report: Report): Promise<void> {
  return readNames(wasm, core, folder, "large_text", encode, report);
}

export function checkOptions(choice: Choice): void {
  core.checkOptions(choice);
}

export function suggest(title: string, { largeText, photo, photoError }: Evidence, choice: Choice): Answer {
  return core.suggest(title, largeText, photo, photoError, choice) as Answer;
}

async function readTaxonomy(source: Blob | string): Promise<Taxonomy> {
  if (typeof source === "string") return wasm.Taxonomy.parse(await download(source), source);
  // One byte past the limit is enough for the file to be refused.
  const bytes = await source.slice(0, wasm.Taxonomy.maxBytes() + 1).arrayBuffer();
  return wasm.Taxonomy.parse(new Uint8Array(bytes), source instanceof File ? source.name : "taxonomy");
}

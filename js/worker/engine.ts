// The core: a worker that holds the engine beside the basic text encoder.

import { contentName, Engine, isDraftName, isTable, parseManifest, taxonomyJson } from "#bindings";
import type { ProxyMarked } from "comlink";
import { toError } from "../common/errors.js";
import type { Bytes } from "../common/setting.js";
import { BASIC_TEXT, type EncodedListing, type EncoderName, type Opening, type Options } from "../generated.js";
import type { Answer, Manifest, Part } from "../generated.js";
import { encoder, parts } from "./encoder.js";

let engine: Engine;

export const engineApi = {
  /** Its methods are called directly, except those that need something else that lives in this worker. */
  get engine() {
    return engine as Engine & ProxyMarked;
  },

  openEngine(manifest: Bytes, opening: Opening, rawTaxonomy?: [Bytes, string]): Manifest {
    engine = new Engine(manifest, opening, rawTaxonomy?.[0], rawTaxonomy?.[1]);
    return engine.manifest();
  },
  give: (names: Part[]) => engine.give(names, parts),
  tellLanguage: () => engine.tellLanguage(encoder),
  qualityFor: (titles: string[]) => engine.qualityFor(titles, encoder),
  warningFor: (titles: string[]) => engine.warningFor(titles, encoder),

  /** Encodes the listing's texts that are the basic encoder's to read, and answers it. */
  async suggest(listing: EncodedListing<Float32Array>, options: Partial<Options>): Promise<Answer> {
    for (const it of listing.texts) if (it.encoder === BASIC_TEXT) [it.vector] = await encoder.encodeTexts([it.text]);
    const [outcome] = engine.answer([listing], options);
    if ("code" in outcome) throw toError(outcome);
    return outcome;
  },

  /** Takes the vectors of some rows' texts, and returns a file to cache, with its name. */
  giveNames(by: EncoderName, rows: [number, Float32Array[]][]): [string, Bytes] {
    const file = engine.packNames(rows) as Bytes;
    engine.giveNames(by, file);
    return [contentName(file), file];
  },
  /** Takes such a file unless it is damaged, and returns its rows. */
  restoreNames: (by: EncoderName, name: string, file: Bytes) =>
    contentName(file) === name ? [...engine.giveNames(by, file)] : [],

  contentName,
  isDraftName,
  isTable,
  parseManifest,
  taxonomyJson,
};

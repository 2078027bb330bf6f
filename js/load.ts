import { WorkerClassifier } from "./classifier.js";
import { AislewiseError } from "./errors.js";
import { Folder } from "./model/folder.js";
import { Model } from "./model/model.js";
import { readTaxonomy } from "./model/taxonomy.js";
import { settingOf } from "./options.js";
import { abortable } from "./promises.js";
import type { Classifier, LoadOptions, TaxonomyJson } from "./types.js";

/** Resolves as soon as titles can be answered. What photos need is fetched when the first one arrives. */
export async function load(options: LoadOptions = {}): Promise<Classifier> {
  const life = new AbortController();
  const setting = settingOf(options, life.signal);
  const folder = new Folder(setting);
  const manifest = folder.readManifest();
  try {
    const opening = Model.open(setting, folder, manifest).then((model) => WorkerClassifier.open(model, setting, life));
    return await abortable(opening, options.signal);
  } catch (thrown) {
    // A site that is deployed again in the middle of a download takes the earlier model's files away.
    const isReplaced = async (): Promise<boolean> => String(await manifest) !== String(await folder.readManifest());
    const lostFile = thrown instanceof AislewiseError && thrown.code === "download";
    const again = lostFile && (await abortable(isReplaced(), options.signal).catch(() => false));
    life.abort();
    if (again) return load(options);
    throw thrown;
  }
}

/** The tree that `load` would answer from, with no encoder. */
export async function loadTaxonomy(options: LoadOptions = {}): Promise<TaxonomyJson> {
  const life = new AbortController();
  return abortable(readTaxonomy(settingOf(options, life.signal)), options.signal).finally(() => life.abort());
}

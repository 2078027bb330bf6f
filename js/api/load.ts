import { AislewiseError } from "../common/errors.js";
import { abortable } from "../common/promises.js";
import type { Classifier, LoadOptions, TaxonomyJson } from "../common/types.js";
import { Folder } from "../loading/folder.js";
import { WorkerClassifier } from "./classifier.js";
import { Model } from "./model.js";
import { settingOf } from "./options.js";
import { readTaxonomy } from "./taxonomy.js";

/** Resolves as soon as titles can be answered. What photos need is fetched when the first one arrives. */
export async function load(options: LoadOptions = {}): Promise<Classifier> {
  const life = new AbortController();
  const setting = settingOf(options, life.signal);
  const folder = new Folder(setting);
  const manifest = folder.readManifest();
  try {
    return new WorkerClassifier(await abortable(Model.open(setting, folder, manifest), options.signal), setting, life);
  } catch (thrown) {
    // A site that is deployed again in the middle of a download takes the earlier model's files away.
    const isReplaced = async (): Promise<boolean> => String(await manifest) !== String(await folder.readManifest());
    const lostFile = thrown instanceof AislewiseError && ["download", "io"].includes(thrown.code);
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

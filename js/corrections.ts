import { AislewiseError, type Failure } from "./errors.js";
import type { Model } from "./model/model.js";
import { checkListing } from "./options.js";
import type { Reader } from "./reader.js";
import { type Owner, startToolsThread } from "./threads/thread.js";
import type { Correction, Corrections, Listing } from "./types.js";
import type { Reading } from "./worker/head.js";

/** Gives the head corrections, and keeps them in a form that can be saved. */
export class Learner {
  /** By listing, the latest last. */
  readonly #corrections = new Map<string, Correction>();
  /** Corrections count in the order in which they were made, and saving waits for them. */
  #queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly model: Model,
    private readonly reader: Reader,
    private readonly owner: Owner,
  ) {
    // What the scores got wrong changes with the names.
    model.onPhotoNames = () => this.#teach([...this.#corrections.values()]);
  }

  learn(listing: Listing, label: string): Promise<void> {
    const { title, photos } = checkListing(listing);
    const learned = this.#queue.then(async () => {
      const category = await this.model.core.call((remote) => remote.correctable(String(label)));
      const [reading] = await this.reader.readAll([{ title, photo: photos }]);
      if (reading.photoError && !title.trim()) throw new AislewiseError("bad-photo", reading.photoError);
      const vectors: Correction["vectors"] = {};
      for (const name of ["small_text", "large_text"] as const) {
        const vector = reading.vectors[name];
        if (vector) vectors[name] = rounded([vector]);
      }
      if (reading.photos) vectors.photo = rounded(reading.photos);
      const photo = vectors.photo && photos[0] instanceof File ? { photo: photos[0].name } : {};
      const correction = { category, title, ...photo, vectors };
      const [failure] = await this.#teach([correction]);
      if (failure) throw new AislewiseError(failure.code, failure.message);
      this.#keep(correction);
    });
    this.#queue = learned.catch(() => undefined);
    return learned;
  }

  /** A correction whose category is not in this taxonomy has no effect, but is saved again. */
  async restore(corrections: Correction[]): Promise<void> {
    if (corrections.length === 0) return;
    // They may have been made at the other quality.
    const name = this.model.nameEncoder;
    const unread = corrections.filter(({ vectors }) => !vectors[name]);
    const vectors = await this.model.encoders[name].run((remote) =>
      remote.encodeTitles(unread.map(({ title }) => title)),
    );
    vectors.forEach((vector, at) => vector && (unread[at].vectors[name] = rounded([vector])));
    // A raw taxonomy would first have to be read by large text.
    if (!this.model.isRaw && corrections.some(({ vectors }) => vectors.photo)) await this.model.photoNames();
    await this.#teach(corrections);
    corrections.forEach((correction) => this.#keep(correction));
  }

  async save(): Promise<Corrections> {
    await this.#queue;
    return { format: 1, corrections: structuredClone([...this.#corrections.values()]) };
  }

  async export(): Promise<File> {
    const { corrections } = await this.save();
    const rows = corrections.map(({ title, photo = null, category }) => ({ title, photo, category }));
    const tools = await startToolsThread(this.owner);
    const bytes = await tools.call((remote) => remote.labelledCsv(rows)).finally(() => tools.stop());
    return new File([bytes], "corrections.csv", { type: "text/csv" });
  }

  #teach(corrections: Correction[]): Promise<(Failure | undefined)[]> {
    const lessons = corrections.map(({ category, title, vectors: { small_text, large_text, photo } }) => {
      const [small, large, picture] = [small_text, large_text, photo].map((it) => it && Float32Array.from(it));
      const vectors = { small_text: small, large_text: large };
      const reading: Reading = { title, vectors, photos: picture && [picture], warnings: [] };
      return { reading, category };
    });
    return this.model.core.call((remote) => remote.learnAll(lessons));
  }

  #keep(correction: Correction): void {
    const key = JSON.stringify([correction.title.trim(), correction.vectors.photo]);
    this.#corrections.delete(key);
    this.#corrections.set(key, correction);
  }
}

/** The direction of the vectors' sum, in whole numbers up to 127, which are short in JSON. */
function rounded(vectors: Float32Array[]): number[] {
  const sum = Array.from(vectors[0], (_, at) => vectors.reduce((total, vector) => total + vector[at], 0));
  const largest = Math.max(...sum.map(Math.abs));
  return sum.map((value) => Math.round((127 * value) / largest) || 0);
}

import { AislewiseError } from "./errors.js";
import type { Model } from "./model/model.js";
import type { TextEncoderName } from "./model/parts.js";
import { checkListing } from "./options.js";
import { type Encode, Photos } from "./photos.js";
import type { Owner } from "./threads/thread.js";
import type { Listing, Photo } from "./types.js";
import type { Reading } from "./worker/head.js";

/** Further photos add little, and each takes as long as the first. */
const MAX_PHOTOS = 8;

/** Passes a listing's parts to the workers that encode them. */
export class Reader {
  readonly #photos: Photos;
  /** Titles' vectors last as long as the caller keeps the listing, so that a catalogue can be answered again at once. */
  readonly #titles = new WeakMap<Listing, Pick<Reading, "title" | "vectors">>();
  #titleQueue: Promise<unknown> = Promise.resolve();
  /** Why a raw taxonomy's names could not be read for photos the last time. */
  #namesFailure: string | undefined;

  constructor(
    private readonly model: Model,
    owner: Owner,
  ) {
    this.#photos = new Photos(model.encoders.photo, owner);
  }

  /** For a seller who is waiting. Small text is left to the core, which saves a trip. */
  async readNow(title: string, photos: Photo[], signal?: AbortSignal): Promise<Reading> {
    const [large_text, reading] = await Promise.all([
      this.model.quality === "best" ? this.#encodeTyped(title, signal) : null,
      this.#readPhotos(title, photos, title.trim() === ""),
    ]);
    return { ...reading, vectors: { ...reading.vectors, large_text } };
  }

  async readAll(listings: readonly Listing[]): Promise<Reading[]> {
    const checked = listings.map(checkListing);
    const known = listings.map((listing, at) => {
      const earlier = this.#titles.get(listing);
      return earlier?.title === checked[at].title ? earlier : { title: checked[at].title, vectors: {} };
    });
    const encoders: TextEncoderName[] = this.model.quality === "best" ? ["small_text", "large_text"] : ["small_text"];
    for (const name of encoders) {
      const unread = known.filter(({ vectors }) => vectors[name] === undefined);
      const titles = unread.map(({ title }) => title);
      const vectors = titles.length > 0 ? await this.model.encoders[name].run((it) => it.encodeTitles(titles)) : [];
      unread.forEach((entry, at) => (entry.vectors[name] = vectors[at]));
    }
    const readings = [];
    for (const [at, { title, photos }] of checked.entries()) {
      if (listings[at]) this.#titles.set(listings[at], known[at]);
      const reading = await this.#readPhotos(title, photos, true);
      readings.push({ ...reading, vectors: { ...reading.vectors, ...known[at].vectors } });
    }
    return readings;
  }

  /** One at a time, so that keystrokes that were aborted while they waited cost nothing. */
  #encodeTyped(title: string, signal?: AbortSignal): Promise<Float32Array | null> {
    const encoded = this.#titleQueue.then(async () => {
      signal?.throwIfAborted();
      return (await this.model.encoders.large_text.run((remote) => remote.encodeTitles([title])))[0];
    });
    this.#titleQueue = encoded.catch(() => undefined);
    return encoded;
  }

  /** With a title or another photo to answer from, a photo's failure is only a warning. */
  async #readPhotos(title: string, photos: Photo[], waitForNames: boolean): Promise<Reading> {
    const reading: Reading = { title, vectors: {}, warnings: [] };
    if (photos.length > MAX_PHOTOS) reading.warnings.push(`only the first ${MAX_PHOTOS} photos are used`);
    const encodes: Encode[] = [];
    const failures: [number, string][] = [];
    try {
      for (const [at, photo] of photos.slice(0, MAX_PHOTOS).entries()) {
        try {
          encodes.push(await this.#photos.decode(photo));
        } catch (thrown) {
          if (!(thrown instanceof AislewiseError && thrown.code === "bad-photo")) throw thrown;
          failures.push([at + 1, thrown.message]);
        }
      }
      if (encodes.length === 0) return { ...reading, photoError: failures[0]?.[1] };
      reading.warnings.push(...failures.map(([number, cause]) => `photo ${number} is not used: ${cause}`));
      const vectors = Promise.all(encodes.map((encode) => encode()));
      const everything = Promise.all([vectors, this.model.photoNames()]);
      if (waitForNames || !this.model.isRaw) return { ...reading, photos: (await everything)[0] };
      // A failure shows in a later call, which also tries again.
      everything.catch((thrown: Error) => (this.#namesFailure = thrown.message));
      if (this.model.hasPhotoNames) return { ...reading, photos: await vectors };
      const delay = this.#namesFailure ?? "the category names are still being read";
      return { ...reading, warnings: [...reading.warnings, `the photo is not used yet: ${delay}`] };
    } catch (thrown) {
      if (title.trim() === "" || !(thrown instanceof AislewiseError)) throw thrown;
      return { ...reading, photoError: thrown.message };
    }
  }
}

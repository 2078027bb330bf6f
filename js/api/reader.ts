import pLimit from "p-limit";
import { toFailure } from "../common/errors.js";
import { isAbort } from "../common/promises.js";
import type { Listing } from "../common/types.js";
import { BASIC_TEXT, type EncodedListing, type EncodedPhoto, type EncodedText, type Failure } from "../generated.js";
import type { Owner } from "../pool/thread.js";
import type { Model } from "./model.js";
import { photosOf, textOf } from "./options.js";
import { Photos } from "./photos.js";

type Encoded = EncodedListing<Float32Array>;
type Text = EncodedText<Float32Array>;

/** Stands for the vector of a text that has not been encoded. */
const UNREAD = new Float32Array();

/** Passes a listing's inputs to the workers that encode them, as the engine's plan says. */
export class Reader {
  readonly #photos: Photos;
  /** Texts' vectors last as long as the caller keeps the listing, so that a catalogue can be answered again at once. */
  readonly #known = new WeakMap<Listing, Text[]>();
  /** One keystroke at a time, so that those that were aborted while they waited cost nothing. */
  readonly #typing = pLimit(1);
  /** Why a raw taxonomy's names could not be read for photos the last time. */
  #namesFailure: Failure | null = null;

  constructor(
    private readonly model: Model,
    owner: Owner,
  ) {
    this.#photos = new Photos(model.encoders[model.plan.photoEncoder], owner);
  }

  /** For an early answer: its texts with no vectors, and no photos. */
  wordsOf(listing: Listing): Encoded {
    return { texts: this.#textsOf(listing), photos: [], photoCount: 0 };
  }

  /** For a seller who is waiting. The basic text encoder is left to the core, which saves a trip. */
  async readNow(listing: Listing, signal?: AbortSignal): Promise<Encoded> {
    const texts = this.#textsOf(listing);
    const elsewhere = texts.filter(({ encoder }) => encoder !== BASIC_TEXT);
    const [photos] = await Promise.all([
      this.#readPhotos(listing, texts.some(({ text }) => text.trim() !== "") && this.model.isRaw),
      elsewhere.length > 0 && this.#typing(() => (signal?.aborted ? undefined : this.#encode(elsewhere))),
    ]);
    return { texts, ...photos };
  }

  async readAll(listings: readonly Listing[]): Promise<Encoded[]> {
    const texts = listings.map((listing) => this.#textsOf(listing));
    await this.#encode(texts.flat());
    const encoded = [];
    for (const [at, listing] of listings.entries()) {
      if (listing) this.#known.set(listing, texts[at]);
      encoded.push({ texts: texts[at], ...(await this.#readPhotos(listing, false)) });
    }
    return encoded;
  }

  #textsOf(listing: Listing): Text[] {
    return this.model.plan.texts.map(([input, encoder], at) => {
      const [text, known] = [textOf(listing, input), this.#known.get(listing)?.[at]];
      return known?.text === text ? known : { input, encoder, text, vector: UNREAD };
    });
  }

  async #encode(texts: Text[]): Promise<void> {
    for (const encoder of Object.values(this.model.encoders)) {
      const unread = texts.filter((it) => it.encoder === encoder.name && it.vector === UNREAD);
      if (unread.length === 0) continue;
      const vectors = await encoder.run((remote) => remote.encodeTexts(unread.map(({ text }) => text)));
      unread.forEach((it, at) => (it.vector = vectors[at]));
    }
  }

  /** Reading a raw taxonomy's names takes a while, and `mayPostpone` spares the caller that wait. */
  async #readPhotos(listing: Listing, mayPostpone: boolean): Promise<Omit<Encoded, "texts">> {
    // A photo takes up to 200 MB while it is decoded.
    const [all, oneByOne] = [photosOf(listing), pLimit(1)];
    const photos = all.slice(0, this.model.plan.mostPhotos).map(async (photo): Promise<EncodedPhoto<Float32Array>> => {
      try {
        const vector = (await oneByOne(() => this.#photos.decode(photo)))();
        const everything = Promise.all([vector, this.model.photoNames()]);
        if (!mayPostpone) return { vector: (await everything)[0] };
        // A failure shows in a later call, which also tries again.
        everything.catch((thrown: unknown) => (this.#namesFailure = toFailure(thrown)));
        return this.model.hasPhotoNames ? { vector: await vector } : { postponed: this.#namesFailure };
      } catch (thrown) {
        if (isAbort(thrown)) throw thrown;
        return { failed: toFailure(thrown) };
      }
    });
    return { photos: await Promise.all(photos), photoCount: all.length };
  }
}

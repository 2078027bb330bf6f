import { proxy } from "comlink";
import { AislewiseError, describe } from "./errors.js";
import { type Context, LargeEncoder } from "./large-encoder.js";
import { checkChoice, sourceOf } from "./options.js";
import { Photos } from "./photos.js";
import { abortable, once } from "./promises.js";
import { Thread } from "./thread.js";
import type {
  Answer,
  Classifier,
  Device,
  Listing,
  LoadOptions,
  Photo,
  Progress,
  Quality,
  SuggestOptions,
} from "./types.js";
import type { Evidence } from "./worker/core.js";

/** Resolves as soon as titles can be answered. What photos need is fetched when the first one arrives. */
export async function load(options: LoadOptions = {}): Promise<Classifier> {
  const life = new AbortController();
  const start = async (): Promise<Classifier> => {
    const source = sourceOf(options);
    const report = (progress: Progress): void => {
      if (!life.signal.aborted) options.onProgress?.(progress);
    };
    const reportOpening = (task: Progress["task"], done: number, total: number): void =>
      report({ task, input: "title", done, total });
    const core = new Thread(life.signal);
    const { folder, quality } = await core.call((remote) => remote.open(source, proxy(reportOpening)));
    const context: Context = { folder, wanted: options.device ?? "auto", device: "cpu", report, life: life.signal };
    const classifier = new WorkerClassifier(core, context, life, quality, source.taxonomy !== undefined);
    await classifier.prepareForTitles();
    return classifier;
  };
  try {
    return await abortable(start(), options.signal);
  } catch (thrown) {
    life.abort();
    throw thrown;
  }
}

/** Passes a listing's parts to the workers that encode them, and their vectors to the one that answers. */
class WorkerClassifier implements Classifier {
  readonly #largeText: LargeEncoder;
  readonly #photos: Photos;
  /** Resolves when the core has every name vector that large text's and photos' vectors are compared with. */
  readonly #largeTextNames = once(() => (this.isRaw ? this.#readNames() : this.#fetchNames()));
  /** Why a raw taxonomy cannot be compared with photos at all yet. */
  #photoDelay: string | undefined;
  #titleQueue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly core: Thread,
    private readonly context: Context,
    private readonly life: AbortController,
    readonly quality: Quality,
    private readonly isRaw: boolean,
  ) {
    this.#largeText = new LargeEncoder("large_text", this.#namesAreFor, context);
    this.#photos = new Photos(new LargeEncoder("photo", "photo", context));
    if (isRaw) this.#photoDelay = "the category names are still being read";
  }

  get device(): Device {
    return this.context.device;
  }

  async prepareForTitles(): Promise<void> {
    if (this.quality === "best")
      await Promise.all([this.#largeTextNames(), this.#largeText.run(() => Promise.resolve())]);
  }

  suggest(listing: Listing, options: SuggestOptions = {}): Promise<Answer> {
    return abortable(abortable(this.#suggest(listing, options), this.life.signal), options.signal);
  }

  dispose(): void {
    this.life.abort();
  }

  get #namesAreFor(): Progress["input"] {
    return this.quality === "best" ? "title" : "photo";
  }

  async #suggest(listing: Listing | undefined, { signal, ...options }: SuggestOptions): Promise<Answer> {
    const title = listing?.title ?? "";
    if (typeof title !== "string") throw new AislewiseError("bad-option", "title must be a string");
    const choice = checkChoice(options);
    const photo = listing?.photo ?? undefined;
    if (photo !== undefined) await this.core.call((remote) => remote.checkOptions(choice));
    const warnings: string[] = [];
    const [largeText, fromPhoto] = await Promise.all([
      this.quality === "best" ? this.#encodeTitle(title, signal) : undefined,
      photo === undefined ? {} : this.#encodePhoto(photo, title.trim() !== "", warnings),
    ]);
    signal?.throwIfAborted();
    const answer = await this.core.call((remote) => remote.suggest(title, { largeText, ...fromPhoto }, choice));
    answer.warnings.push(...warnings, ...(this.context.warning ? [this.context.warning] : []));
    return answer;
  }

  /** One at a time, so that keystrokes that were aborted while they waited cost nothing. */
  #encodeTitle(title: string, signal?: AbortSignal): Promise<Float32Array | undefined> {
    const encoded = this.#titleQueue.then(() => {
      signal?.throwIfAborted();
      return this.#largeText.run((remote) => remote.encodeTitle(title));
    });
    this.#titleQueue = encoded.catch(() => undefined);
    return encoded;
  }

  /** With a title to answer from, a photo's failure is only a warning, and names are not waited for. */
  async #encodePhoto(photo: Photo, hasTitle: boolean, warnings: string[]): Promise<Evidence> {
    try {
      const encode = await this.#photos.decode(photo);
      const vector = encode();
      const everything = Promise.all([vector, this.#largeTextNames()]);
      if (!this.isRaw || !hasTitle) return { photo: (await everything)[0] };
      // A failure shows in a later call, which also tries again.
      everything.catch(() => undefined);
      if (this.#photoDelay === undefined) return { photo: await vector };
      warnings.push(`the photo is not used yet: ${this.#photoDelay}`);
      return {};
    } catch (thrown) {
      if (!hasTitle || !(thrown instanceof AislewiseError)) throw thrown;
      return { photoError: thrown.message };
    }
  }

  #fetchNames(): Promise<void> {
    return this.core.call((remote) => remote.fetchLargeTextNames());
  }

  async #readNames(): Promise<void> {
    const encode = (texts: string[][]): Promise<Float32Array> =>
      this.#largeText.run((remote) => remote.encodeNames(texts));
    const report = (done: number, total: number): void => {
      if (done > 0) this.#photoDelay = undefined;
      this.context.report({ task: "names", input: this.#namesAreFor, done, total });
    };
    try {
      await this.core.call((remote) => remote.readLargeTextNames(proxy(encode), proxy(report)));
      this.#photoDelay = undefined;
    } catch (thrown) {
      this.#photoDelay = describe(thrown);
      throw thrown;
    } finally {
      if (this.quality === "compact") this.#largeText.stop();
    }
  }
}

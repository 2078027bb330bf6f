import { Learner } from "./corrections.js";
import { AislewiseError } from "./errors.js";
import { type Model, notEnglish } from "./model/model.js";
import { checkChoice, checkListing, type Setting } from "./options.js";
import { tracker } from "./progress.js";
import { abortable, inLanes } from "./promises.js";
import { Reader } from "./reader.js";
import type {
  Answer,
  Classifier,
  Corrections,
  Device,
  Listing,
  Quality,
  SuggestAllOptions,
  SuggestOptions,
  TaxonomyJson,
} from "./types.js";

/** Listings that a worker takes at once: under a second of work. */
const BATCH = { compact: 96, best: 16, photos: 2 };

/** Fewer do not tell their language. */
const ENOUGH_TITLES = 3;

/** Has listings read, and their vectors answered by the head. */
export class WorkerClassifier implements Classifier {
  readonly #model: Model;
  readonly #reader: Reader;
  readonly #learner: Learner;
  readonly #life: AbortController;

  static async open(model: Model, setting: Setting, life: AbortController): Promise<Classifier> {
    const classifier = new WorkerClassifier(model, setting, life);
    await classifier.#learner.restore(setting.corrections);
    return classifier;
  }

  private constructor(model: Model, setting: Setting, life: AbortController) {
    this.#model = model;
    this.#reader = new Reader(model, setting);
    this.#learner = new Learner(model, this.#reader, setting);
    this.#life = life;
  }

  get device(): Device {
    return this.#model.device.inUse;
  }

  get quality(): Quality {
    return this.#model.quality;
  }

  suggest(listing: Listing, { signal, ...options }: SuggestOptions = {}): Promise<Answer> {
    return this.#settle(signal, async () => {
      const { core } = this.#model;
      const [{ title, photos }, choice] = [checkListing(listing), checkChoice(options)];
      if (photos.length > 0) await core.call((remote) => remote.checkOptions(choice));
      const reading = await this.#reader.readNow(title, photos, signal);
      signal?.throwIfAborted();
      return this.#warned(await core.call((remote) => remote.suggest(reading, choice)));
    });
  }

  suggestAll(
    listings: readonly Listing[],
    { signal, onProgress, ...options }: SuggestAllOptions = {},
  ): Promise<(Answer | AislewiseError)[]> {
    return this.#settle(signal, async () => {
      const { core, encoders, quality } = this.#model;
      const choice = checkChoice(options);
      await core.call((remote) => remote.checkOptions(choice));
      const hasPhotos = listings.some((listing) => checkListing(listing).photos.length > 0);
      const titles = listings.flatMap((listing) => listing?.title || []);
      const isMisread =
        quality === "compact" && titles.length >= ENOUGH_TITLES && (await this.qualityFor(titles)) === "best";
      const size = BATCH[hasPhotos ? "photos" : quality];
      const slowest = hasPhotos ? encoders.photo : quality === "best" ? encoders.large_text : encoders.small_text;
      const starts = Array.from({ length: Math.ceil(listings.length / size) }, (_, batch) => batch * size);
      const report = tracker("listings", hasPhotos ? "photo" : "title", (progress) => onProgress?.(progress));
      const results = new Array<Answer | AislewiseError>(listings.length);
      let done = 0;
      const answerBatch = async (start: number): Promise<void> => {
        signal?.throwIfAborted();
        const readings = await this.#reader.readAll(listings.slice(start, start + size));
        for (const [at, outcome] of (await core.call((remote) => remote.answerAll(readings, choice))).entries()) {
          results[start + at] =
            "code" in outcome
              ? new AislewiseError(outcome.code, outcome.message)
              : this.#warned(outcome, isMisread ? notEnglish("titles") : undefined);
        }
        report((done += readings.length), listings.length);
      };
      report(0, listings.length);
      // While one batch waits for the core, the next keeps its worker busy.
      const all = (): Promise<void> => inLanes(starts, 2 * slowest.lanes, answerBatch);
      const spread = (): Promise<void> => slowest.spread(() => encoders.large_text.spread(all));
      await (starts.length > 4 ? spread() : all());
      return results;
    });
  }

  learn(listing: Listing, category: string): Promise<void> {
    return this.#settle(undefined, () => this.#learner.learn(listing, category));
  }

  saveCorrections(): Promise<Corrections> {
    return this.#settle(undefined, () => this.#learner.save());
  }

  exportCorrections(): Promise<File> {
    return this.#settle(undefined, () => this.#learner.export());
  }

  async qualityFor(titles: readonly string[]): Promise<Quality> {
    const sample = titles.filter((_, at) => at % Math.ceil(titles.length / 1000) === 0);
    return (await this.#model.core.call((remote) => remote.areEnglish(sample))) ? "compact" : "best";
  }

  async taxonomy(): Promise<TaxonomyJson> {
    return JSON.parse(await this.#model.core.call((remote) => remote.taxonomyJson())) as TaxonomyJson;
  }

  save(): Promise<File[]> {
    return this.#settle(undefined, () => this.#model.save());
  }

  dispose(): void {
    this.#life.abort();
  }

  #settle<T>(signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T> {
    return abortable(abortable(work(), this.#life.signal), signal);
  }

  #warned(answer: Answer, another?: string): Answer {
    answer.warnings.push(...[this.#model.device.warning, this.#model.warning, another].flatMap((text) => text ?? []));
    return answer;
  }
}

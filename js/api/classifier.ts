import pLimit from "p-limit";
import { type AislewiseError, toError } from "../common/errors.js";
import { tracker } from "../common/progress.js";
import { abortable } from "../common/promises.js";
import type {
  Classifier,
  Device,
  DeviceTimings,
  Listing,
  SuggestAllOptions,
  SuggestOptions,
  TaxonomyJson,
} from "../common/types.js";
import { type Answer, type Corrections, ENCODERS, type Quality } from "../generated.js";
import { type Owner, withTools } from "../pool/thread.js";
import type { Model } from "./model.js";
import { checkOptions, photosOf, textOf } from "./options.js";
import { Reader } from "./reader.js";

/** Listings that a worker takes at once, by the slowest encoder that they need: under a second of work. */
const BATCH = { light: 96, heavy: 16, photos: 2 };
/** More batches than this are worth starting further workers for. */
const SHORT_JOB = 4;

/** Has listings encoded, and their vectors answered by the engine. */
export class WorkerClassifier implements Classifier {
  readonly #reader: Reader;
  /** Corrections count in the order in which they were made, and saving waits for them. */
  readonly #inOrder = pLimit(1);

  constructor(
    private readonly model: Model,
    private readonly owner: Owner,
    private readonly life: AbortController,
  ) {
    this.#reader = new Reader(model, owner);
  }

  get device(): Device {
    return this.model.device.inUse;
  }

  get deviceTimings(): DeviceTimings | undefined {
    return this.model.device.timings;
  }

  get quality(): Quality {
    return this.model.plan.quality;
  }

  ready(): Promise<void> {
    return this.#settle(undefined, this.model.ready);
  }

  suggest(listing: Listing, { signal, ...given }: SuggestOptions = {}): Promise<Answer> {
    return this.#settle(signal, async () => {
      const [{ core }, options] = [this.model, checkOptions(given)];
      if (!this.model.isReady) {
        const words = this.#reader.wordsOf(listing);
        const [early] = await core.call(({ engine }) => engine.answer([words], options));
        // This also tries a failed download again. A listing with no known word has to wait for it.
        const ready = this.model.ready();
        ready.catch(() => undefined);
        if (!("code" in early)) return early;
        await ready;
      }
      // Bad options should not cost a download.
      if (photosOf(listing).length > 0) await core.call(({ engine }) => engine.checkOptions(options));
      const encoded = await this.#reader.readNow(listing, signal);
      signal?.throwIfAborted();
      return this.#warned(await core.call((remote) => remote.suggest(encoded, options)));
    });
  }

  suggestAll(
    listings: readonly Listing[],
    { signal, onProgress, ...given }: SuggestAllOptions = {},
  ): Promise<(Answer | AislewiseError)[]> {
    return this.#settle(signal, async () => {
      const [{ core, encoders, plan }, options] = [this.model, checkOptions(given)];
      await core.call(({ engine }) => engine.checkOptions(options));
      await this.model.ready();
      const titles = listings.flatMap((listing) => textOf(listing, "title") || []);
      const warning = await core.call((remote) => remote.warningFor(titles));

      const hasPhotos = listings.some((listing) => photosOf(listing).length > 0);
      const needed = [...plan.texts.map(([, name]) => name), ...(hasPhotos ? [plan.photoEncoder] : [])];
      const heavy = needed.filter((name) => !ENCODERS[name].isLight);
      const slowest = (heavy.length > 0 ? heavy : needed).map((name) => encoders[name]);
      const size = BATCH[hasPhotos ? "photos" : heavy.length > 0 ? "heavy" : "light"];
      const starts = Array.from({ length: Math.ceil(listings.length / size) }, (_, batch) => batch * size);

      const report = tracker("listings", hasPhotos ? "photo" : "title", (progress) => onProgress?.(progress));
      let done = 0;
      const answerBatch = async (start: number): Promise<(Answer | AislewiseError)[]> => {
        signal?.throwIfAborted();
        const encoded = await this.#reader.readAll(listings.slice(start, start + size));
        const outcomes = await core.call(({ engine }) => engine.answer(encoded, options));
        report((done += encoded.length), listings.length);
        return outcomes.map((outcome) => ("code" in outcome ? toError(outcome) : this.#warned(outcome, warning)));
      };
      report(0, listings.length);
      // While one batch waits for the core, the next keeps its worker busy.
      const limit = pLimit(2 * Math.max(...slowest.map(({ lanes }) => lanes)));
      const answers = limit.map(starts, answerBatch).finally(limit.clearQueue);
      if (starts.length > SHORT_JOB) for (const encoder of slowest) encoder.spreadUntil(answers);
      return (await answers).flat();
    });
  }

  learn(listing: Listing, category: string): Promise<void> {
    const [{ core }, label] = [this.model, String(category)];
    return this.#settle(undefined, async () => {
      // A caller may change the listing while it waits its turn.
      const [photo, title] = [photosOf(listing), textOf(listing, "title")];
      await this.#inOrder(async () => {
        await core.call(({ engine }) => engine.checkLabel(label));
        await this.model.ready();
        const [encoded] = await this.#reader.readAll([{ title, photo }]);
        await core.call(({ engine }) => engine.learn(encoded, label, photo[0] instanceof File ? photo[0].name : null));
      });
    });
  }

  saveCorrections(): Promise<Corrections> {
    return this.#settle(undefined, () =>
      this.#inOrder(() => this.model.core.call(({ engine }) => engine.corrections())),
    );
  }

  async exportCorrections(): Promise<File> {
    const { corrections } = await this.saveCorrections();
    const rows = corrections.map(({ title, photo = null, category }) => ({ title, photo, category }));
    const bytes = await withTools(this.owner, (remote) => remote.labelledCsv(rows));
    return new File([bytes], "corrections.csv", { type: "text/csv" });
  }

  async qualityFor(titles: readonly string[]): Promise<Quality> {
    await this.ready();
    return this.model.core.call((remote) => remote.qualityFor([...titles]));
  }

  async taxonomy(): Promise<TaxonomyJson> {
    return JSON.parse(await this.model.core.call(({ engine }) => engine.taxonomyJson())) as TaxonomyJson;
  }

  save(): Promise<File[]> {
    return this.#settle(undefined, () => this.model.save());
  }

  dispose(): void {
    this.life.abort();
  }

  #settle<T>(signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T> {
    return abortable(abortable(work(), this.life.signal), signal);
  }

  #warned(answer: Answer, warning?: string): Answer {
    answer.warnings.push(...[warning, this.model.device.warning].flatMap((text) => text ?? []));
    return answer;
  }
}

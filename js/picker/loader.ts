import { load, loadTaxonomy } from "../api/load.js";
import { isAbort } from "../common/promises.js";
import type { Classifier, LoadOptions, Progress, TaxonomyJson } from "../common/types.js";

/** Loads a picker's tree and classifier. The tree does not wait for the classifier, or fail with it. */
export class Loader {
  taxonomy: TaxonomyJson | undefined;
  classifier: Classifier | undefined;
  progress: Progress | undefined;
  treeFailed = false;
  modelFailed = false;
  readonly #life = new AbortController();

  /** A classifier that the page lends is the page's to dispose. */
  constructor(
    from: LoadOptions | { lent: Classifier },
    private readonly onChange: (what: "taxonomy" | "classifier" | "status") => void,
    private readonly onError: (error: Error) => void,
  ) {
    const { signal } = this.#life;
    const onProgress = (progress: Progress): void => {
      this.progress = progress.done < progress.total ? progress : undefined;
      // Each batch of names lets a photo count for more.
      onChange(progress.task === "names" && progress.input === "photo" ? "classifier" : "status");
    };
    const tree = "lent" in from ? from.lent.taxonomy() : loadTaxonomy({ ...from, signal });
    const loadOwn = async (options: LoadOptions): Promise<Classifier> => {
      // A raw taxonomy's file is fetched and read once, for both.
      const classifier = await load({
        early: true,
        ...options,
        taxonomy: options.taxonomy && (await tree),
        onProgress,
        signal,
      });
      if (signal.aborted) classifier.dispose();
      signal.addEventListener("abort", () => classifier.dispose());
      return classifier;
    };
    const classifier = "lent" in from ? Promise.resolve(from.lent) : loadOwn(from);
    this.#await(tree, "taxonomy", "treeFailed");
    // It is there twice: for early answers, and then for full ones.
    this.#await(classifier, "classifier", "modelFailed");
    classifier.then(
      (it) =>
        this.#await(
          it.ready().then(() => it),
          "classifier",
          "modelFailed",
        ),
      () => undefined,
    );
  }

  close(): void {
    this.#life.abort();
  }

  #await<Key extends "taxonomy" | "classifier">(
    work: Promise<this[Key]>,
    key: Key,
    failure: "treeFailed" | "modelFailed",
  ): void {
    const arrive = (value: this[Key]): void => {
      if (this.#life.signal.aborted) return;
      this[key] = value;
      this.onChange(key);
    };
    const fail = (thrown: Error): void => {
      if (this.#life.signal.aborted) return;
      this[failure] = true;
      this.progress = undefined;
      this.onChange("status");
      if (!isAbort(thrown)) this.onError(thrown);
    };
    work.then(arrive, fail);
  }
}

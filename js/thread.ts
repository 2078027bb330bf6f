import { type Remote, wrap } from "comlink";
import { AislewiseError, toFailure } from "./errors.js";
import { abortable } from "./promises.js";
import type { WorkerApi } from "./worker/index.js";

/** A worker whose calls always settle, even when it is stopped or crashes. */
export class Thread {
  readonly #remote: Remote<WorkerApi>;
  readonly #life = new AbortController();

  constructor(owner: AbortSignal) {
    owner.throwIfAborted();
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    this.#remote = wrap(worker);
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      const cause = event.message || "worker.js could not be loaded";
      this.#life.abort(new AislewiseError("internal", `the worker stopped: ${cause}`));
    });
    this.#life.signal.addEventListener("abort", () => worker.terminate());
    owner.addEventListener("abort", () => this.stop(), { signal: this.#life.signal });
  }

  call<T>(work: (remote: Remote<WorkerApi>) => Promise<T>): Promise<T> {
    const result = work(this.#remote).catch((thrown: unknown) => {
      const { code, message } = toFailure(thrown);
      throw new AislewiseError(code, message);
    });
    return abortable(result, this.#life.signal);
  }

  stop(): void {
    this.#life.abort();
  }
}

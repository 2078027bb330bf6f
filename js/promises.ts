import { AislewiseError } from "./errors.js";

export function isAbort(thrown: unknown): boolean {
  return thrown instanceof DOMException && thrown.name === "AbortError";
}

/** Settles as `work` does, or with an `AbortError` as soon as `signal` fires. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => {
      const reason: unknown = signal?.reason;
      reject(reason instanceof AislewiseError ? reason : new DOMException("The call was aborted", "AbortError"));
    };
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    void work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}

/** Runs `start` once and shares its result, but forgets a failure, so that the next call tries again. */
export function once<T>(start: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () =>
    (result ??= start().catch((thrown: unknown) => {
      result = undefined;
      throw thrown;
    }));
}

/** Works through `jobs` in order, `lanes` at a time. After a failure no further job starts. */
export async function inLanes<T>(jobs: readonly T[], lanes: number, work: (job: T) => Promise<void>): Promise<void> {
  let next = 0;
  const lane = async (): Promise<void> => {
    while (next < jobs.length) await work(jobs[next++]);
  };
  await Promise.all(Array.from({ length: lanes }, lane)).finally(() => (next = jobs.length));
}

import { AislewiseError } from "./errors.js";

export function isAbort(thrown: unknown): boolean {
  return thrown instanceof DOMException && thrown.name === "AbortError";
}

const watchers = new WeakMap<AbortSignal, Set<() => void>>();

/**
 * Calls `react` when `signal` fires, and returns a function that cancels this. All callers share one listener, because
 * Node warns of a leak from the eleventh on, and hundreds of calls may be waiting.
 */
export function onAbort(signal: AbortSignal | undefined, react: () => void): () => void {
  if (!signal) return () => undefined;
  const waiting = watchers.get(signal) ?? new Set();
  if (!watchers.has(signal)) signal.addEventListener("abort", () => waiting.forEach((react) => react()));
  watchers.set(signal, waiting.add(react));
  return () => waiting.delete(react);
}

/** Settles as `work` does, or with an `AbortError` as soon as `signal` fires. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => {
      const reason: unknown = signal?.reason;
      reject(reason instanceof AislewiseError ? reason : new DOMException("The call was aborted", "AbortError"));
    };
    if (signal?.aborted) abort();
    void work.then(resolve, reject).finally(onAbort(signal, abort));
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

/** Settles as `work` does, unless that takes longer than `milliseconds`. */
export function inTime<T>(work: Promise<T>, milliseconds: number): Promise<T> {
  if (milliseconds === Infinity) return work;
  return new Promise((resolve, reject) => {
    const late = (): void => reject(new AislewiseError("internal", `no answer came within ${milliseconds / 1000} s`));
    const timer = setTimeout(late, milliseconds);
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

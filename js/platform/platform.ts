import type { Endpoint } from "comlink";
import type { Bytes, EncoderName } from "../model/parts.js";

/** All that differs between a page and Node. The package is bundled once with each. */
export interface Platform {
  /** Where one of the package's own files is, unless `assetsUrl` says otherwise. */
  assetUrl(path: string): string;
  /** What the caller means by a relative address. */
  absolute(address: string | URL): URL;
  fetch(url: string, init: RequestInit): Promise<Response>;
  startWorker(path: string, url: string, onError: (cause: string) => void): WorkerHandle;
  /** How many workers may hold this encoder during a long job. */
  workers(encoder: EncoderName): number;
  /** A named place to keep files between runs. */
  shelf(name: string): Shelf;
  /** Runs `work` when nobody else who shares the shelves is running work of this name. */
  alone<T>(name: string, work: () => Promise<T>): Promise<T>;
  /** Whether images can be decoded without the tools module. */
  decodesImages: boolean;
}

export interface WorkerHandle {
  endpoint: Endpoint;
  /** Whether the worker keeps the process alive. */
  hold(busy: boolean): void;
  stop(): void;
}

/** Any call may fail, and what comes back may be damaged. */
export interface Shelf {
  get(file: string): Promise<Bytes | undefined>;
  put(file: string, bytes: Bytes): Promise<void>;
  files(): Promise<string[]>;
}

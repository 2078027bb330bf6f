import type { Endpoint } from "comlink";
import type { Bytes } from "../common/setting.js";

/** All that differs between a page and Node. The package is bundled once with each. */
export interface Platform {
  /** Where one of the package's own files is, unless `assetsUrl` says otherwise. */
  assetUrl(path: string): string;
  /** What the caller means by a relative address. */
  absolute(address: string | URL): URL;
  fetch(url: string, init: RequestInit): Promise<Response>;
  startWorker(path: string, url: string, onError: (cause: string) => void): WorkerHandle;
  /** How many copies of a light or a heavy encoder there is memory for. */
  copies(isLight: boolean): number;
  /** Or a tablet. */
  isPhone(): boolean;
  isIos(): boolean;
  /** A named place to keep files between runs. */
  cache(name: string): FileCache;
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
export interface FileCache {
  get(file: string): Promise<Bytes | undefined>;
  put(file: string, bytes: Bytes): Promise<void>;
  files(): Promise<string[]>;
}

// What all worker scripts share. Each is bundled with its own module's bindings, as a classic script that no bundler
// needs to look into.

import init from "#bindings";
import { expose, transferHandlers } from "comlink";
import { toFailure } from "../common/errors.js";

/** What every worker can be asked. */
export interface WorkerApi {
  start: (module: WebAssembly.Module) => Promise<void>;
  /** The size of its WebAssembly memory, which never shrinks. */
  memoryBytes: () => number;
}

export function serve(api: object): void {
  // Comlink would drop an error's `code`. It passes on plain objects whole.
  const throwing = transferHandlers.get("throw");
  if (throwing) {
    throwing.serialize = (thrown) => [{ isError: false, value: toFailure((thrown as { value: unknown }).value) }, []];
  }

  // A panic in asynchronous Rust leaves its call unsettled. As an error of the worker's, it ends that call.
  addEventListener("unhandledrejection", (event) => reportError(event.reason));

  let memory: WebAssembly.Memory;
  const common: WorkerApi = {
    start: async (module) => void ({ memory } = await init({ module_or_path: module })),
    memoryBytes: () => memory.buffer.byteLength,
  };
  expose(Object.assign(api, common));
}

import { type ModuleName, modules } from "#assets";
import { platform } from "#platform";
import { type Remote, wrap } from "comlink";
import { relaxedSimd, simd } from "wasm-feature-detect";
import { AislewiseError, describe, toError, toFailure } from "../common/errors.js";
import { abortable, onAbort, once } from "../common/promises.js";
import type { Setting } from "../common/setting.js";
import { download } from "../loading/download.js";
import type { WorkerHandle } from "../platform/platform.js";
import type { CpuApi } from "../worker/cpu.js";
import type { WorkerApi } from "../worker/serve.js";
import type { ToolsApi } from "../worker/tools.js";

export type CpuThread = Thread<CpuApi>;
export type Owner = Pick<Setting, "assetUrl" | "life">;

/** Workers share a compiled module, and so the optimised code that the engine makes of it. */
const compiled = new Map<string, () => Promise<WebAssembly.Module>>();

export async function startCpuThread(owner: Owner): Promise<CpuThread> {
  if (!(await simd())) throw new AislewiseError("unsupported", "the browser has no WebAssembly SIMD; update it");
  return Thread.start(modules.relaxed && (await relaxedSimd()) ? "relaxed" : "plain", owner);
}

export function startToolsThread(owner: Owner): Promise<Thread<ToolsApi>> {
  return Thread.start("tools", owner);
}

/** One call to a tools worker of its own. */
export async function withTools<T>(owner: Owner, work: (remote: Remote<ToolsApi>) => Promise<T>): Promise<T> {
  const tools = await startToolsThread(owner);
  return tools.call(work).finally(() => tools.stop());
}

/** A worker around one WebAssembly module. Its calls always settle, even when it is stopped or crashes. */
export class Thread<Api> {
  #calls = 0;
  readonly #worker: WorkerHandle;
  readonly #remote: Remote<Api & WorkerApi>;
  readonly #life = new AbortController();

  static async start<Api>(name: ModuleName, { assetUrl, life }: Owner): Promise<Thread<Api>> {
    const files = modules[name];
    if (!files) throw new AislewiseError("unsupported", `the package was built without its ${name} module`);
    const thread = new Thread<Api>(files.script, assetUrl(files.script), life);
    try {
      const module = await abortable(compile(assetUrl(files.wasm), files.bytes), life);
      await (thread as Thread<unknown>).call((remote) => remote.start(module));
      return thread;
    } catch (thrown) {
      thread.stop();
      throw thrown;
    }
  }

  private constructor(path: string, url: string, owner: AbortSignal) {
    owner.throwIfAborted();
    const crash = (cause: string): void =>
      this.#life.abort(new AislewiseError("internal", `the worker stopped: ${cause}`));
    this.#worker = platform.startWorker(path, url, crash);
    this.#remote = wrap(this.#worker.endpoint);
    const stopWatchingOwner = onAbort(owner, () => this.stop());
    onAbort(this.#life.signal, () => {
      stopWatchingOwner();
      this.#worker.stop();
    });
  }

  async call<T>(work: (remote: Remote<Api & WorkerApi>) => Promise<T>): Promise<T> {
    const result = work(this.#remote).catch((thrown: unknown) => Promise.reject(toError(toFailure(thrown))));
    this.#worker.hold(++this.#calls > 0);
    return abortable(result, this.#life.signal).finally(() => this.#worker.hold(--this.#calls > 0));
  }

  /** Fires once it has crashed or been stopped. */
  get life(): AbortSignal {
    return this.#life.signal;
  }

  /** Its calls reject with `reason`, if that is an `AislewiseError`, and otherwise with an `AbortError`. */
  stop(reason?: unknown): void {
    this.#life.abort(reason);
  }
}

function compile(url: string, size: number): Promise<WebAssembly.Module> {
  const start = async (): Promise<WebAssembly.Module> => {
    const bytes = await download(url, { accept: ({ length }) => length === size });
    return WebAssembly.compile(bytes).catch((thrown: unknown) => {
      const advice = "a content security policy needs 'wasm-unsafe-eval' in script-src";
      throw new AislewiseError("unsupported", `cannot compile WebAssembly; ${advice} (${describe(thrown)})`);
    });
  };
  const shared = compiled.get(url) ?? once(start);
  compiled.set(url, shared);
  return shared();
}

import { proxy, type Remote } from "comlink";
import { AislewiseError, describe } from "./errors.js";
import { isAbort, once } from "./promises.js";
import { Thread } from "./thread.js";
import type { Device, Progress } from "./types.js";
import type { Folder } from "./worker/download.js";
import type { LargeEncoderName } from "./worker/encoder.js";
import type { WorkerApi } from "./worker/index.js";

/** What a classifier's large encoders share. */
export interface Context {
  folder: Folder;
  /** Becomes `"cpu"` for good once WebGPU has failed. */
  wanted: Device | "auto";
  device: Device;
  /** Why WebGPU is not used, if it was asked for by name. */
  warning?: string;
  report: (progress: Progress) => void;
  life: AbortSignal;
}

/** The photo encoder or large text, in a worker of its own so that titles never wait for it. It starts when first used. */
export class LargeEncoder {
  #thread: Thread | undefined;
  #start = this.#starter();

  constructor(
    private readonly name: LargeEncoderName,
    private readonly input: Progress["input"],
    private readonly context: Context,
  ) {}

  /** If the GPU fails in the middle of `work`, it is done again on the CPU. */
  async run<T>(work: (remote: Remote<WorkerApi>) => Promise<T>): Promise<T> {
    const { thread, device } = await this.#start();
    try {
      return await thread.call(work);
    } catch (thrown) {
      if (device === "cpu" || this.context.life.aborted) throw thrown;
      if (thread === this.#thread) {
        this.#giveUpWebGpu(thrown);
        this.stop();
      }
      return this.run(work);
    }
  }

  /** Frees the worker. The next call starts another. */
  stop(): void {
    this.#thread?.stop();
    this.#thread = undefined;
    this.#start = this.#starter();
  }

  #starter(): () => Promise<{ thread: Thread; device: Device }> {
    return once(async () => {
      if (this.context.wanted !== "cpu") {
        try {
          return await this.#startOn(this.context.wanted);
        } catch (thrown) {
          if (isAbort(thrown) || (thrown instanceof AislewiseError && thrown.code === "download")) throw thrown;
          this.#giveUpWebGpu(thrown);
        }
      }
      return this.#startOn("cpu");
    });
  }

  async #startOn(wanted: Device | "auto"): Promise<{ thread: Thread; device: Device }> {
    const { name, input, context } = this;
    const thread = (this.#thread = new Thread(context.life));
    const report = proxy((done: number, total: number) => context.report({ task: "download", input, done, total }));
    try {
      await thread.call((remote) => remote.startEncoder(name, context.folder, wanted, report));
    } catch (thrown) {
      thread.stop();
      throw thrown;
    }
    context.device = wanted === "cpu" ? "cpu" : "webgpu";
    return { thread, device: context.device };
  }

  #giveUpWebGpu(cause: unknown): void {
    const { context } = this;
    if (context.wanted === "webgpu") context.warning = `the CPU is used instead of WebGPU: ${describe(cause)}`;
    context.wanted = context.device = "cpu";
  }
}

import { describe } from "../common/errors.js";
import { isAbort } from "../common/promises.js";
import type { Setting } from "../common/setting.js";
import type { Device as DeviceName } from "../common/types.js";
import type { EncoderApi } from "../worker/encoder.js";
import type { WebGpuApi } from "../worker/webgpu.js";
import { Thread } from "./thread.js";

/** Where a classifier's large encoders run. Once WebGPU has failed, it is the CPU for good. */
export class Device {
  inUse: DeviceName = "cpu";
  /** Why WebGPU is not used, if it was asked for by name. */
  warning: string | undefined;
  #wanted: DeviceName | "auto";

  constructor(private readonly setting: Setting) {
    this.#wanted = setting.device;
  }

  /** A worker whose GPU has passed its check against the CPU, if there is an adapter worth using. */
  async startOnGpu(): Promise<Thread<EncoderApi> | undefined> {
    if (this.#wanted === "cpu") return undefined;
    let thread: Thread<WebGpuApi> | undefined;
    try {
      const gpu = (globalThis.navigator as Partial<Navigator> | undefined)?.gpu;
      const adapter = await gpu?.requestAdapter({ powerPreference: "high-performance" });
      if (!adapter) throw new Error("there is no WebGPU adapter");
      const software = adapter.info.isFallbackAdapter || /swiftshader|llvmpipe|warp/i.test(adapter.info.architecture);
      if (software && this.#wanted === "auto") throw new Error("the WebGPU adapter is a software one");
      thread = await Thread.start<WebGpuApi>("webgpu", this.setting);
      await thread.call((remote) => remote.startWebGpu());
      this.inUse = "webgpu";
      return thread;
    } catch (thrown) {
      thread?.stop();
      if (isAbort(thrown)) throw thrown;
      this.giveUpGpu(thrown);
      return undefined;
    }
  }

  giveUpGpu(cause: unknown): void {
    if (this.#wanted === "webgpu") this.warning = `the CPU is used instead of WebGPU: ${describe(cause)}`;
    this.#wanted = this.inUse = "cpu";
  }
}

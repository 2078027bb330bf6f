import { modules } from "#assets";
import { platform } from "#platform";
import { describe } from "../common/errors.js";
import { inTime, isAbort, once } from "../common/promises.js";
import type { Setting } from "../common/setting.js";
import type { Device as DeviceName, DeviceTimings, GpuProduct } from "../common/types.js";
import type { WebGpuApi } from "../worker/webgpu.js";
import { Team, teamSize } from "./team.js";
import { Thread } from "./thread.js";

const PRODUCTS: GpuProduct[] = ["packed", "float"];
/** Compiling shaders is slow on some drivers. */
const COMPILING_MS = 30_000;
/** A GPU that has not finished a trial by then cannot win. */
const TRIAL_MS = 3000;

/** Where a classifier's large encoders run. Once WebGPU has failed, it is the CPU for good. */
export class Device {
  inUse: DeviceName = "cpu";
  timings: DeviceTimings | undefined;
  /** Why WebGPU is not used, if it was asked for by name. */
  warning: string | undefined;
  #wanted: DeviceName | "auto";

  constructor(private readonly setting: Setting) {
    this.#wanted = setting.device;
  }

  /** Workers for an encoder: one on a GPU that has passed its check and is the quicker, or else some on the CPU. */
  async startTeam(): Promise<Team> {
    let gpu: Thread<WebGpuApi> | undefined;
    const startGpu = once(async () => {
      gpu = await Thread.start<WebGpuApi>("webgpu", this.setting);
      await inTime(
        gpu.call((remote) => remote.startWebGpu()),
        COMPILING_MS,
      );
      return gpu;
    });
    try {
      const info = await this.#adapter();
      const product = isSoftware(info) ? PRODUCTS[0] : await this.#quickest(info, startGpu);
      await useProduct(await startGpu(), product);
      const team = await Team.of([await startGpu()], true);
      // A software adapter takes minutes for a photo.
      if (isSoftware(info)) team.hangMs = Infinity;
      this.inUse = "webgpu";
      return team;
    } catch (thrown) {
      gpu?.stop();
      if (isAbort(thrown)) throw thrown;
      this.giveUpGpu(thrown);
      return Team.onCpu(teamSize(), this.setting);
    }
  }

  giveUpGpu(cause: unknown): void {
    if (this.#wanted === "webgpu") this.warning = `the CPU is used instead of WebGPU: ${describe(cause)}`;
    this.#wanted = this.inUse = "cpu";
  }

  /** Fails if there is none that is worth a trial. */
  async #adapter(): Promise<GPUAdapterInfo> {
    const isAuto = this.#wanted === "auto";
    // iOS closes a page that takes too much memory, and what the GPU path takes there is not known.
    if (this.#wanted === "cpu" || (isAuto && platform.isIos())) throw new Error("the CPU is preferred");
    const adapter = await (navigator as Partial<Navigator>).gpu?.requestAdapter({
      powerPreference: "high-performance",
    });
    if (!adapter) throw new Error("there is no WebGPU adapter");
    if (isAuto && isSoftware(adapter.info)) throw new Error("the WebGPU adapter is a software one");
    return adapter.info;
  }

  /** The GPU's quicker form. Fails if the CPU is quicker still, and may be used. Each adapter is timed only once. */
  async #quickest(info: GPUAdapterInfo, startGpu: () => Promise<Thread<WebGpuApi>>): Promise<GpuProduct> {
    const cache = platform.cache("aislewise devices");
    const tried = [info.vendor, info.architecture, info.device, info.description, teamSize(), modules.webgpu?.wasm];
    const key = encodeURIComponent(tried.join());
    this.timings ??= await cache
      .get(key)
      .then((bytes) => bytes && (JSON.parse(new TextDecoder().decode(bytes)) as DeviceTimings))
      .catch(() => undefined);
    if (!this.timings) {
      this.timings = await this.#time(await startGpu());
      await cache.put(key, new TextEncoder().encode(JSON.stringify(this.timings))).catch(() => undefined);
    }
    const { cpu = Infinity, packed = Infinity, float = Infinity } = this.timings;
    if (this.#wanted === "auto" && cpu <= Math.min(packed, float)) throw new Error("the CPU is quicker");
    return packed <= float ? "packed" : "float";
  }

  /** One after another, so that none disturbs the next. */
  async #time(gpu: Thread<WebGpuApi>): Promise<DeviceTimings> {
    const team = await Team.onCpu(teamSize(), this.setting);
    const members = await team.callAll((remote) => remote.timeBlock(team.members.length)).finally(() => team.stop());
    const timings: DeviceTimings = { cpu: Math.max(...members) };
    for (const product of PRODUCTS) {
      await useProduct(gpu, product);
      const trial = gpu.call((remote) => remote.timeBlock(1));
      const milliseconds = await inTime(trial, TRIAL_MS).catch(() => undefined);
      this.setting.life.throwIfAborted();
      if (milliseconds === undefined) break;
      timings[product] = milliseconds;
    }
    return timings;
  }
}

function useProduct(gpu: Thread<WebGpuApi>, product: GpuProduct): Promise<void> {
  return inTime(
    gpu.call((remote) => remote.useProduct(product)),
    COMPILING_MS,
  );
}

function isSoftware({ isFallbackAdapter, architecture }: GPUAdapterInfo): boolean {
  return isFallbackAdapter || /swiftshader|llvmpipe|warp/i.test(architecture);
}

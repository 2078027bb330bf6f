import { relaxedSimd, simd } from "wasm-feature-detect";
import type * as Bindings from "#bindings";
import { AislewiseError, describe } from "../errors.js";
import { once } from "../promises.js";

/** What every build of `src/wasm` exports. */
export type Wasm = typeof Bindings;

export const cpuModule = once(async () => {
  if (!(await simd())) throw new AislewiseError("unsupported", "the browser has no WebAssembly SIMD; update it");
  return instantiate((await relaxedSimd()) ? "relaxed" : "plain", "download");
});

/** Fetches the WebGPU module if there is an adapter worth using, and checks the GPU against the CPU. */
export async function gpuModule(allowSoftware: boolean): Promise<Wasm> {
  const gpu = (navigator as Partial<Navigator>).gpu;
  const adapter = await gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new AislewiseError("device", "the browser offers no WebGPU adapter");
  const software = adapter.info.isFallbackAdapter || /swiftshader|llvmpipe|warp/i.test(adapter.info.architecture);
  if (software && !allowSoftware) throw new AislewiseError("device", "the WebGPU adapter is a software one");
  const wasm = (await instantiate("webgpu", "device")) as Wasm & { startWebGpu(): Promise<void> };
  await wasm.startWebGpu();
  return wasm;
}

async function instantiate(name: string, code: "download" | "device"): Promise<Wasm> {
  const url = new URL(`./wasm/${name}.js`, import.meta.url).href;
  try {
    const wasm = (await import(url)) as Wasm;
    await wasm.default();
    return wasm;
  } catch (thrown) {
    if (thrown instanceof WebAssembly.CompileError) {
      const advice = "a content security policy needs 'wasm-unsafe-eval' in script-src";
      throw new AislewiseError("unsupported", `cannot compile WebAssembly; ${advice} (${thrown.message})`);
    }
    throw new AislewiseError(code, `cannot load ${url}: ${describe(thrown)}`);
  }
}

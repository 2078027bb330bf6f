// A worker that holds a large encoder on the GPU.

import * as bindings from "#bindings";
import type { GpuProduct } from "../common/types.js";
import { encoderApi } from "./encoder.js";
import { serve } from "./serve.js";

const NUDGE_MS = 2;

// The type checker knows only the CPU modules' bindings, since this module may not have been built.
const { startWebGpu, useProduct } = bindings as unknown as {
  startWebGpu: () => Promise<void>;
  useProduct: (product: GpuProduct) => Promise<void>;
};

// Firefox looks at a read-back only every 100 ms, unless something is submitted meanwhile (Mozilla bug 1870699). The
// device is burn's, so it is caught here as its buffers are made.
// eslint-disable-next-line @typescript-eslint/unbound-method -- It is called with its device.
const { createBuffer } = GPUDevice.prototype;
GPUDevice.prototype.createBuffer = function (descriptor) {
  const buffer = createBuffer.call(this, descriptor);
  if (!(descriptor.usage & GPUBufferUsage.MAP_READ)) return buffer;
  const mapAsync = buffer.mapAsync.bind(buffer);
  buffer.mapAsync = (...range) => {
    const timer = setInterval(() => this.queue.submit([]), NUDGE_MS);
    return mapAsync(...range).finally(() => clearInterval(timer));
  };
  return buffer;
};

const api = { ...encoderApi, startWebGpu, useProduct };
export type WebGpuApi = typeof api;

serve(api);

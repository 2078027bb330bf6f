// A worker that holds a large encoder on the GPU.

import * as bindings from "#bindings";
import { encoderApi } from "./encoder.js";
import { serve } from "./serve.js";

// The type checker knows only the CPU modules' bindings, since this module may not have been built.
const { startWebGpu } = bindings as unknown as { startWebGpu: () => Promise<void> };

const api = { ...encoderApi, startWebGpu };
export type WebGpuApi = typeof api;

serve(api);

// A classifier starts this worker for its core, and again for each encoder on the CPU and for decoding photos.

import { encoderApi } from "./encoder.js";
import { engineApi } from "./engine.js";
import * as pixels from "./pixels.js";
import { serve } from "./serve.js";

const api = Object.assign(engineApi, encoderApi, pixels);
export type CpuApi = typeof api;

serve(api);

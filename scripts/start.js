// `npm start`: builds what the CPU needs, serves the demo, and adds WebGPU when that is ready.

import { cpSync } from "node:fs";
import { join } from "node:path";
import { prepare } from "./setup.js";
import { announce, main, root } from "./shell.js";
import { buildForCpu, buildModule, buildSite } from "./steps.js";

main(async () => {
  await prepare();
  await buildForCpu();
  await buildSite();
  const { serve } = await import("./serve.js");
  const { url } = await serve({ "/": "site" }, { port: Number(process.env.PORT ?? 8080) });
  announce(`The demo is at ${url} (on the CPU, while the WebGPU module builds)`);
  try {
    await buildModule("webgpu");
    cpSync(join(root, "dist", "wasm"), join(root, "site", "aislewise", "wasm"), { recursive: true });
    announce(`The demo is at ${url} (reload it to use WebGPU)`);
  } catch (error) {
    announce(`The demo is at ${url} (on the CPU only: ${String(error)})`);
  }
});

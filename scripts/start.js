// `npm start`: builds what the CPU needs, serves the demo, and adds WebGPU when that is ready.
// `npm start -- DIR` opens the demo on a built or trained model.

import { resolve } from "node:path";
import { prepare } from "./setup.js";
import { announce, main } from "./shell.js";
import { buildForCpu, buildModule, buildScripts } from "./steps.js";

const model = process.argv[2] && resolve(process.env.INIT_CWD ?? ".", process.argv[2]);

main(async () => {
  await prepare();
  await buildForCpu();
  await buildScripts();
  const { serve } = await import("./serve.js");
  const server = await serve(
    { "/": "site", ...(model && { "/model/": model }) },
    { port: Number(process.env.PORT ?? 8080) },
  );
  const url = model ? `${server.url}?model=model/` : server.url;
  announce(`The demo is at ${url} (on the CPU, while the WebGPU module builds)`);
  try {
    await buildModule("webgpu");
    await buildScripts();
    announce(`The demo is at ${url} (reload it to use WebGPU)`);
  } catch (error) {
    announce(`The demo is at ${url} (on the CPU only: ${String(error)})`);
  }
});

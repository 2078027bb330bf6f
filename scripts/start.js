// `npm start`: serves the demo as soon as it can answer, and adds the further modules as they are built.
// `npm start -- DIR` opens the demo on a built or trained model.

import { resolve } from "node:path";
import { prepare } from "./setup.js";
import { announce, main } from "./shell.js";
import { buildEssentials, buildModule, buildScripts, FURTHER_MODULES } from "./steps.js";

const model = process.argv[2] && resolve(process.env.INIT_CWD ?? ".", process.argv[2]);

main(async () => {
  await prepare();
  await buildEssentials();
  await buildScripts();
  const { serve } = await import("./serve.js");
  const server = await serve(
    { "/": "site", ...(model && { "/model/": model }) },
    { port: Number(process.env.PORT ?? 8080) },
  );
  const url = model ? `${server.url}?model=model/` : server.url;
  try {
    for (const [done, name] of FURTHER_MODULES.entries()) {
      announce(`The demo is at ${url} (modules still to build: ${FURTHER_MODULES.slice(done).join(", ")})`);
      await buildModule(name);
      await buildScripts();
    }
    announce(`The demo is at ${url} (reload it for catalogues and full speed)`);
  } catch (error) {
    announce(`The demo is at ${url} (without all its modules: ${String(error)})`);
  }
});

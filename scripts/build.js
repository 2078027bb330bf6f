// `npm run build`: the command line, the package and the demo.

import { prepare } from "./setup.js";
import { main } from "./shell.js";
import { buildForCpu, buildModule, buildSite } from "./steps.js";

main(async () => {
  await prepare();
  await buildForCpu();
  await buildModule("webgpu");
  await buildSite();
});

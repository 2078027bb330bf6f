// `npm run build`: the command line, the package and the demo.
// npm also runs this, with `--prepare`, before it packs the package or installs it from git.

import { resolve } from "node:path";
import { prepare } from "./setup.js";
import { main, root } from "./shell.js";
import { buildAll } from "./steps.js";

// It does so after `npm install` in a checkout too, where nobody expects a long build.
const { INIT_CWD = root, npm_command: command = "" } = process.env;
const isOwnInstall = `${resolve(INIT_CWD)}/`.startsWith(root) && !["pack", "publish"].includes(command);

main(async () => {
  if (process.argv.includes("--prepare") && isOwnInstall) return;
  await prepare();
  await buildAll();
});

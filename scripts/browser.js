// Headless Chromium, for the tests, the benchmarks and the screenshot.

import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { announce, ask, root, run } from "./shell.js";

export const SOFTWARE_WEBGPU = ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"];

/** @returns {string | undefined} */
function findChromium() {
  const names = ["chromium", "google-chrome"];
  const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return process.env.CHROMIUM ?? [...onPath, chromium.executablePath()].find((path) => existsSync(path));
}

/** Installs Chromium unless there is one: Debian's package for root, and otherwise Playwright's build. */
export async function installChromium() {
  if (findChromium()) return;
  announce("Installing Chromium");
  if (process.getuid?.() === 0 && ask("grep", ["-qx", "ID=debian", "/etc/os-release"]) !== undefined) {
    await run("apt-get", ["update", "-qq"]);
    await run("apt-get", ["install", "-y", "-qq", "chromium"], { env: { DEBIAN_FRONTEND: "noninteractive" } });
  } else {
    await run("npx", ["playwright-core", "install", "--no-shell", "chromium"]);
  }
}

/**
 * @param {string[]} [flags]
 * @returns {Promise<import("playwright-core").Browser>}
 */
export function launch(flags = []) {
  return chromium.launch({ executablePath: findChromium(), args: ["--disable-quic", ...flags] });
}

/**
 * For `serve`: runs `prelude` in each of the package's workers, ahead of its own code.
 * @param {() => void} prelude
 * @returns {import("./serve.js").Intercept}
 */
export function workerScript(prelude) {
  const script = `(${prelude})();\n${readFileSync(join(root, "dist/worker.js"))}`;
  return (request, response) =>
    Boolean(
      request.url?.endsWith("/worker.js") && response.writeHead(200, { "content-type": "text/javascript" }).end(script),
    );
}

/** A prelude that makes Chromium look like Safari: the first probe, for SIMD, passes, and the one for relaxed SIMD fails. */
export function withoutRelaxedSimd() {
  const validate = WebAssembly.validate;
  let probes = 0;
  WebAssembly.validate = (bytes) => ++probes === 1 && validate(bytes);
}

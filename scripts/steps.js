// The steps of a build. `dist/` is the npm package's content, and `site/` is the demo, ready for any static host.

import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { WASM_TARGET, wasmBindgen, wasmToolchain } from "./setup.js";
import { announce, cargoTarget, commandLine, root, run } from "./shell.js";

/** The three builds of `src/wasm`. */
export const MODULES = {
  relaxed: { feature: "wasm", instructions: "+simd128,+relaxed-simd" },
  plain: { feature: "wasm", instructions: "+simd128" },
  webgpu: { feature: "webgpu", instructions: "+simd128" },
};
/** @typedef {keyof typeof MODULES} ModuleName */

// Apart from the native build, because the two may use different toolchains.
const webTarget = join(cargoTarget, "web");
export const KERNEL_CHECKS = join(webTarget, "kernel-checks");

/**
 * Runs a cargo command with a module's target, features and instructions.
 * @param {ModuleName} name
 * @param {string} command
 * @param {string[]} args
 */
export async function cargoForWeb(name, command, args) {
  const { feature, instructions } = MODULES[name];
  const flags = [
    "--locked",
    "--target",
    WASM_TARGET,
    "--profile",
    "wasm",
    "--no-default-features",
    "--features",
    feature,
  ];
  const env = {
    ...(await wasmToolchain()),
    CARGO_TARGET_DIR: webTarget,
    RUSTFLAGS: `-C target-feature=${instructions}`,
  };
  await run("cargo", [command, ...flags, ...args], { env });
}

/**
 * Wraps what cargo last built as the ES module `name` in `folder`.
 * @param {string} artifact
 * @param {ModuleName} name
 * @param {string} folder
 */
async function bind(artifact, name, folder) {
  const wasm = join(webTarget, WASM_TARGET, "wasm", artifact);
  await run(await wasmBindgen(), [
    wasm,
    "--target",
    "web",
    "--remove-name-section",
    "--out-name",
    name,
    "--out-dir",
    folder,
  ]);
}

/** @param {ModuleName} name */
export async function buildModule(name) {
  announce(`Building the ${name} WebAssembly module`);
  await cargoForWeb(name, "rustc", ["--lib", "--crate-type", "cdylib"]);
  await bind("aislewise.wasm", name, "dist/wasm");
}

/**
 * The kernel tests, compiled as the module `name` is.
 * @param {ModuleName} name
 */
export async function buildKernelChecks(name) {
  await cargoForWeb(name, "build", ["--example", "kernel_checks"]);
  await bind("examples/kernel_checks.wasm", name, KERNEL_CHECKS);
}

/** Everything but the WebGPU module, which takes longest and which the package works without. */
export async function buildForCpu() {
  await wasmToolchain();
  announce("Building the command line");
  await run("cargo", ["build", "--locked", "--release"]);
  announce("Building the built-in model");
  await run(commandLine, ["build", "--quality", "best", "--output", "dist/model"]);
  await buildModule("relaxed");
  await buildModule("plain");
  await buildPackage();
}

export async function buildPackage() {
  announce("Building the package");
  await bundle({ entryPoints: { index: "js/index.ts", worker: "js/worker/index.ts" }, outdir: "dist" });
  await run("npx", ["tsc", "--project", "js"]);
}

export async function buildSite() {
  const site = join(root, "site");
  rmSync(site, { recursive: true, force: true });
  cpSync(join(root, "dist"), join(site, "aislewise"), { recursive: true });
  await bundle({
    entryPoints: ["www/main.ts", "www/style.css", "www/index.html", "www/icon.svg"],
    loader: { ".html": "copy", ".svg": "copy" },
    alias: { aislewise: "./aislewise/index.js" },
    external: ["./aislewise/index.js"],
    outdir: site,
  });
}

/** @param {import("esbuild").BuildOptions} options */
async function bundle(options) {
  const { build } = await import("esbuild");
  await build({ absWorkingDir: root, bundle: true, format: "esm", target: "es2022", logLevel: "warning", ...options });
}

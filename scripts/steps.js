// The steps of a build. `dist/` is the npm package's content, and `site/` is the demo, ready for any static host.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { WASM_TARGET, wasmBindgen, wasmToolchain } from "./setup.js";
import { announce, BINDINGS, cargoTarget, commandLine, root, run } from "./shell.js";

/** The builds of `src/wasm`. */
export const MODULES = {
  relaxed: { feature: "wasm-cpu", instructions: "+simd128,+relaxed-simd" },
  plain: { feature: "wasm-cpu", instructions: "+simd128" },
  tools: { feature: "tools", instructions: "+simd128" },
  webgpu: { feature: "webgpu", instructions: "+simd128" },
};
/** @typedef {keyof typeof MODULES} ModuleName */

/** @type {ModuleName[]} */
export const WITH_KERNELS = ["relaxed", "plain", "webgpu"];

/** @type {ModuleName[]} Those that the package can answer without, the quickest to build first. */
export const FURTHER_MODULES = ["tools", "relaxed", "webgpu"];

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
  const flags = `--locked --target ${WASM_TARGET} --profile wasm --no-default-features --features ${feature}`;
  const env = {
    ...(await wasmToolchain()),
    CARGO_TARGET_DIR: webTarget,
    RUSTFLAGS: `-C target-feature=${instructions}`,
  };
  await run("cargo", [command, ...flags.split(" "), ...args], { env });
}

/**
 * Wraps what cargo last built as the ES module `name` in `folder`.
 * @param {string} artifact
 * @param {ModuleName} name
 * @param {string} folder
 */
async function bind(artifact, name, folder) {
  const wasm = join(webTarget, WASM_TARGET, "wasm", artifact);
  const flags = ["--target", "web", "--omit-default-module-path", "--remove-name-section"];
  await run(await wasmBindgen(), [wasm, ...flags, "--out-name", name, "--out-dir", folder]);
}

/** @param {ModuleName} name */
export async function buildModule(name) {
  announce(`Building the ${name} WebAssembly module`);
  await cargoForWeb(name, "rustc", ["--lib", "--crate-type", "cdylib"]);
  await bind("aislewise.wasm", name, BINDINGS);
}

/**
 * The kernel tests, compiled as the module `name` is.
 * @param {ModuleName} name
 */
export async function buildKernelChecks(name) {
  await cargoForWeb(name, "build", ["--example", "kernel_checks"]);
  await bind("examples/kernel_checks.wasm", name, KERNEL_CHECKS);
}

/** The command line, and with it the package's model. */
async function buildModel() {
  announce("Building the command line");
  await run("cargo", ["build", "--locked", "--release"]);
  announce("Building the built-in model");
  rmSync(join(root, "dist/model"), { recursive: true, force: true });
  await run(commandLine, ["build", "--quality", "best", "--for-package", "--output", "dist/model"]);
}

/** The least that runs in every browser. It drops the other modules, which may be from older sources. */
export async function buildEssentials() {
  await wasmToolchain();
  rmSync(BINDINGS, { recursive: true, force: true });
  // Each has long stretches on one core, or on the network.
  await Promise.all([buildModel(), buildModule("plain")]);
}

/** The package and the demo, around the modules that have been built. */
export async function buildScripts() {
  const { bundlePackage, bundleSite } = await import("./bundle.js");
  announce("Building the package and the demo");
  await bundlePackage();
  await bundleSite();
}

/** The same with the package's type declarations, which need every module. */
export async function buildPackage() {
  await buildScripts();
  await run("npx", ["tsc", "--project", "js"]);
}

export async function buildAll() {
  await buildEssentials();
  for (const name of FURTHER_MODULES) await buildModule(name);
  await buildPackage();
}

// Finds or installs each tool. This file runs before `npm ci`, so it imports nothing from node_modules.

import { existsSync, readFileSync, statfsSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { announce, ask, cargoTarget, root, run, toolsFolder } from "./shell.js";

export const WASM_TARGET = "wasm32-unknown-unknown";
const RUST = /rust-version = "(.+)"/.exec(readFileSync(join(root, "Cargo.toml"), "utf8"))?.[1] ?? "";
const NODE = "26";
const FIRST_BUILD_GIGABYTES = 10;

/** Fails with everything that is missing, before any long step starts. Then installs the npm packages. */
export async function prepare() {
  const disk = statfsSync(root);
  const problems = [
    process.platform === "win32" && "Windows is not supported: use WSL",
    !isAtLeast(process.versions.node, NODE) && `Node ${NODE} or later is needed: https://nodejs.org`,
    !isAtLeast(ask("rustc", ["--version"])?.split(" ")[1], RUST) &&
      `Rust ${RUST} or later is needed: https://rustup.rs`,
    !ask("cc", ["--version"]) && "a C compiler is needed: install build-essential, or run xcode-select --install",
    !existsSync(cargoTarget) &&
      disk.bavail * disk.bsize < FIRST_BUILD_GIGABYTES * 1e9 &&
      `the first build needs ${FIRST_BUILD_GIGABYTES} GB of free disk`,
  ].filter(Boolean);
  if (problems.length > 0) throw new Error(problems.join("\n       "));

  const installed = statSync(join(root, "node_modules", ".package-lock.json"), { throwIfNoEntry: false });
  if (!installed || installed.mtimeMs < statSync(join(root, "package-lock.json")).mtimeMs) {
    announce("Installing npm packages");
    await run("npm", ["ci", "--ignore-scripts", "--include=dev", "--no-audit", "--no-fund"]);
  }
}

/**
 * The environment in which cargo can build for WebAssembly: the user's own Rust if it has the target or rustup can
 * add it, and otherwise conda-forge's.
 * @returns {Promise<Record<string, string>>}
 */
export async function wasmToolchain() {
  if (existsSync(ask("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]) ?? "")) return {};
  const prefix = join(toolsFolder, `rust-${RUST}`);
  if (!existsSync(join(prefix, "lib", "rustlib", WASM_TARGET))) {
    announce("Installing Rust's WebAssembly target");
    try {
      await run("rustup", ["target", "add", WASM_TARGET], { timeout: 180_000 });
      return {};
    } catch {
      if (!ask("micromamba", ["--version"])) {
        throw new Error(`Rust has no ${WASM_TARGET} target: add it, or install micromamba so that it can be fetched`);
      }
    }
    const packages = [`rust=${RUST}`, `rust-std-${WASM_TARGET}=${RUST}`];
    await run("micromamba", [
      "create",
      "--yes",
      "--quiet",
      "--prefix",
      prefix,
      "--channel",
      "conda-forge",
      ...packages,
    ]);
  }
  return { PATH: join(prefix, "bin") + delimiter + (process.env.PATH ?? "") };
}

/**
 * The path of the wasm-bindgen program, which has to match the crate's version.
 * @returns {Promise<string>}
 */
export async function wasmBindgen() {
  const version = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(readFileSync(join(root, "Cargo.lock"), "utf8"))?.[1];
  const prefix = join(toolsFolder, `wasm-bindgen-${version}`);
  const program = join(prefix, "bin", "wasm-bindgen");
  if (!existsSync(program)) {
    announce("Installing wasm-bindgen");
    const what = [`wasm-bindgen-cli@${version}`, "--bin", "wasm-bindgen"];
    await run("cargo", ["install", ...what, "--locked", "--debug", "--root", prefix]);
  }
  return program;
}

/**
 * The folder of programs in a Python environment that has a requirements file's packages.
 * @param {string} name
 * @param {string} requirements
 * @returns {Promise<string>}
 */
export async function pythonEnvironment(name, requirements) {
  const programs = join(toolsFolder, name, "bin");
  if (!existsSync(join(programs, "pip"))) await run("python3", ["-m", "venv", join(toolsFolder, name)]);
  await run(join(programs, "pip"), ["install", "--quiet", "--disable-pip-version-check", "-r", requirements]);
  return programs;
}

/**
 * @param {string | undefined} version
 * @param {string} minimum
 * @returns {boolean}
 */
function isAtLeast(version, minimum) {
  return version !== undefined && version.localeCompare(minimum, "en", { numeric: true }) >= 0;
}

// Where things are, and how the scripts run programs.

import { spawn, spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const cargoTarget = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
export const commandLine = join(cargoTarget, "release", "aislewise");
/** Where wasm-bindgen puts the modules, and where the type checker looks for them. */
export const BINDINGS = join(root, "build");
/** Toolchains and linters, which outlive any one checkout. */
export const toolsFolder = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "aislewise-dev");

/**
 * Runs a program, by default in the project's root, with its output shown, and rejects if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {{ env?: Record<string, string>, timeout?: number, cwd?: string }} [options]
 * @returns {Promise<void>}
 */
export function run(program, args, { env, timeout, cwd = root } = {}) {
  return new Promise((resolve, reject) => {
    spawn(program, args, { cwd, stdio: "inherit", env: { ...process.env, ...env }, timeout })
      .on("error", (error) => reject(new Error(`cannot run ${program}: ${error.message}`)))
      .on("exit", (code) => (code === 0 ? resolve() : reject(new Error(`failed: ${program} ${args.join(" ")}`))));
  });
}

/**
 * What a program prints, or `undefined` if it is missing or fails.
 * @param {string} program
 * @param {string[]} args
 * @returns {string | undefined}
 */
export function ask(program, args) {
  const { status, stdout } = spawnSync(program, args, { cwd: root, encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}

/** @param {string} title */
export function announce(title) {
  console.log(`\n== ${title}`);
}

/**
 * Runs a script's work, and turns a failure into one line and an exit status.
 * @param {() => Promise<void>} work
 */
export function main(work) {
  work().catch((/** @type {Error} */ error) => {
    console.error(`\nerror: ${error.message}`);
    process.exit(1);
  });
}

// The npm tarball, and the tests that use it as a shop would.

import { cpSync, existsSync, globSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { announce, ask, root, run, toolsFolder } from "./shell.js";

/** A copy of `tests/apps`, outside the checkout, with the tarball installed. */
export const APPS = join(toolsFolder, "apps");
export const INSTALLED = join(APPS, "node_modules", "aislewise");
const MAX_MEGABYTES = { tarball: 190, file: 20 };

/** Packs what has been built, checks its size, and returns the tarball's path. */
export function pack(folder = toolsFolder) {
  announce("Packing");
  mkdirSync(folder, { recursive: true });
  const report = ask("npm", ["pack", "--ignore-scripts", "--json", "--pack-destination", folder]);
  if (!report) throw new Error("failed: npm pack");
  /** @type {[{ filename: string, size: number, files: { path: string, size: number }[] }]} */
  const [{ filename, size, files }] = JSON.parse(report);
  console.log(`${filename}: ${(size / 1e6).toFixed(1)} MB`);
  if (size > MAX_MEGABYTES.tarball * 1e6) throw new Error(`the tarball is over ${MAX_MEGABYTES.tarball} MB`);
  const large = files.find((file) => file.size >= MAX_MEGABYTES.file * 1e6);
  if (large) throw new Error(`${large.path} has ${MAX_MEGABYTES.file} MB or more, which static hosts refuse`);
  return join(folder, filename);
}

/** @param {string} tarball */
export async function installInApps(tarball) {
  announce("Installing the tarball in the test apps");
  const lock = (/** @type {string} */ folder) => readFileSync(join(folder, "package-lock.json"), "utf8");
  const source = join(root, "tests/apps");
  const isCurrent = existsSync(INSTALLED) && lock(APPS) === lock(source);
  cpSync(source, APPS, { recursive: true });
  const quiet = ["--no-audit", "--no-fund", "--loglevel=error"];
  if (!isCurrent) await run("npm", ["ci", ...quiet], { cwd: APPS });
  await run("npm", ["install", "--no-save", ...quiet, tarball], { cwd: APPS });
}

/**
 * @param {string[]} folders Of `tests/`.
 * @param {string} [filter] A test file's name without its ending, or else a pattern for tests' names.
 */
export async function testPackage(folders, filter) {
  announce("Testing the package");
  const all = folders.flatMap((folder) => globSync(`tests/${folder}/*.test.js`, { cwd: root }));
  const named = all.filter((file) => file.endsWith(`/${filter}.test.js`));
  const flags = ["--test", "--test-reporter=spec", "--test-concurrency=1", "--test-timeout=900000"];
  if (filter && named.length === 0) flags.push(`--test-name-pattern=${filter}`);
  await run(process.execPath, [...flags, ...(named.length > 0 ? named : all)]);
}

// `npm run release`: makes the tarball, and checks every way of installing aislewise, each outside the checkout.
// What is installed from git is the last commit. It publishes nothing.

import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { prepare } from "./setup.js";
import { announce, ask, cargoTarget, main, root, run } from "./shell.js";
import { buildAll } from "./steps.js";
import { installInApps, pack, testPackage } from "./tarball.js";

const scratch = mkdtempSync(join(tmpdir(), "aislewise-release-"));
const repository = pathToFileURL(root).href.replace(/\/$/, "");
// The installs build aislewise itself afresh, but share its dependencies' builds.
const env = { CARGO_TARGET_DIR: cargoTarget };

/**
 * The main job: builds a model of a small tree, and classifies a catalogue with it.
 * @param {string} program
 * @param {string} cwd
 */
async function classifyWith(program, cwd) {
  writeFileSync(join(cwd, "tree.txt"), "Kitchen > Mugs\nKitchen > Kettles\nBicycles\n");
  writeFileSync(join(cwd, "in.csv"), `title,photo\nElectric kettle,\n,${join(root, "tests/photos/mug.png")}\n`);
  await run(program, ["build", "tree.txt", "-o", "model"], { cwd });
  await run(program, ["classify", "in.csv", "--model", "model", "-o", "out.csv"], { cwd });
  const result = readFileSync(join(cwd, "out.csv"), "utf8");
  if (!/\nElectric kettle,,Kitchen > Kettles,.*\n.*png,Kitchen > Mugs,/.test(result))
    throw new Error(`${program} gave wrong answers:\n${result}`);
}

/** @param {string} title */
function newFolder(title) {
  announce(title);
  const folder = join(scratch, title.replaceAll(" ", "-"));
  mkdirSync(folder);
  return folder;
}

/**
 * @param {string} title
 * @param {string[]} source
 */
async function cargoInstall(title, source) {
  const cwd = newFolder(title);
  await run("cargo", ["install", "--locked", "--root", cwd, ...source], { cwd, env });
  await classifyWith(join(cwd, "bin", "aislewise"), cwd);
}

main(async () => {
  if (ask("git", ["status", "--porcelain"]) !== "") throw new Error("commit or stash your changes first");
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  await prepare();
  await (await import("./browser.js")).installBrowsers();
  await buildAll();
  const tarball = pack(root);
  await installInApps(tarball);
  await testPackage(["package"]);

  const cwd = newFolder("npm install from git");
  writeFileSync(join(cwd, "package.json"), "{}");
  await run("npm", ["install", "--no-audit", "--no-fund", `git+${repository}`], { cwd, env });
  await classifyWith(join(cwd, "node_modules/.bin/aislewise"), cwd);

  await run("cargo", ["package", "--locked", "--no-verify"]);
  await run("tar", ["-xf", join(cargoTarget, "package", `aislewise-${version}.crate`), "-C", scratch]);
  await cargoInstall("cargo install from the crate", ["--path", join(scratch, `aislewise-${version}`)]);
  await cargoInstall("cargo install from git", ["--git", repository]);
  // An install moves the program out of the build folder.
  await run("cargo", ["build", "--locked", "--release"]);
  rmSync(scratch, { recursive: true });
  announce(`Every install works. The tarball is ${tarball}`);
});

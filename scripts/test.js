// `npm test` sets everything up, then runs every linter and every test.
// `npm test -- AREA [FILTER]` builds only what one area needs, and runs the tests whose names hold FILTER.

import { cpSync, existsSync, globSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { checkImports } from "./imports.js";
import { prepare, pythonEnvironment } from "./setup.js";
import { announce, ask, BINDINGS, main, root, run } from "./shell.js";
import { buildAll, buildKernelChecks, buildPackage, cargoForWeb, MODULES, WITH_KERNELS } from "./steps.js";
import { INSTALLED, installInApps, pack, testPackage } from "./tarball.js";

const modules = /** @type {import("./steps.js").ModuleName[]} */ (Object.keys(MODULES));

async function lint() {
  announce("Linting");
  await run("cargo", ["fmt", "--check"]);
  await run("cargo", ["clippy", "--locked", "--all-targets", "--", "-D", "warnings"]);
  for (const name of modules) await cargoForWeb(name, "clippy", ["--lib", "--examples", "--", "-D", "warnings"]);
  checkImports();
  await run("npx", ["prettier", "--check", "--log-level", "warn", "."]);
  await run("npx", ["eslint", "."]);
  await run("npx", ["tsc"]);
  // Only the benchmarks are Python, so a machine without it can still test the product.
  if (!process.env.CI && ask("python3", ["-c", "import ensurepip"]) === undefined)
    return announce("No Python: bench/ is not linted");
  const programs = await pythonEnvironment("linters", "scripts/linters.txt");
  await run(join(programs, "ruff"), ["check", "--no-cache"]);
  await run(join(programs, "ruff"), ["format", "--check", "--no-cache", "bench"]);
  await run(join(programs, "mypy"), ["--strict", "--ignore-missing-imports", "--cache-dir=/dev/null", "bench"]);
}

/**
 * Tests that read `../shared` are marked `ignore`, so that without it they are reported as skipped.
 * @param {string[]} flags
 * @param {string[]} filters
 * @param {Record<string, string>} [env]
 */
function cargoTest(flags, filters, env) {
  const shared = existsSync(join(root, "../shared")) ? ["--include-ignored"] : [];
  return run("cargo", ["test", "--locked", ...flags, "--", ...shared, ...filters], { env });
}

/**
 * Tests the TypeScript as it is now, around the modules of the last build unless the Rust has changed since.
 * @param {string} folder
 * @param {string[]} filters
 */
async function testScripts(folder, filters) {
  await prepare();
  await (await import("./browser.js")).installBrowsers();
  const changed = (/** @type {string} */ path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const built = Math.min(...modules.map((name) => changed(join(BINDINGS, `${name}.js`))));
  const sources = globSync(["src/**/*.*", "models/**/*.*", "Cargo.*"], { cwd: root });
  if (sources.some((path) => changed(join(root, path)) > built) || !existsSync(INSTALLED)) {
    await buildForTests();
  } else {
    await buildPackage();
    rmSync(join(INSTALLED, "dist"), { recursive: true });
    cpSync(join(root, "dist"), join(INSTALLED, "dist"), { recursive: true });
  }
  await testPackage([folder], filters[0]);
}

async function buildForTests() {
  await buildAll();
  for (const name of WITH_KERNELS) await buildKernelChecks(name);
  await installInApps(pack());
}

/** Only what changed is compiled again. The programs are a little slower, so no benchmark should use them. */
const INCREMENTAL = { CARGO_INCREMENTAL: "1" };

/** @type {Record<string, (filters: string[]) => Promise<void>>} */
const AREAS = {
  files: (filters) => cargoTest(["--no-default-features", "--features", "formats", "--test", "files"], filters),
  engine: (filters) => cargoTest(["--release", "--lib"], filters, INCREMENTAL),
  native: (filters) => cargoTest(["--release", "--test", "native"], filters, INCREMENTAL),
  browser: (filters) => testScripts("browser", filters),
  package: (filters) => testScripts("package", filters),
  lint: () => prepare().then(lint),
};

main(async () => {
  const [area, ...filters] = process.argv.slice(2);
  if (area && !Object.hasOwn(AREAS, area)) throw new Error(`the areas are ${Object.keys(AREAS).join(", ")}`);
  if (area) return AREAS[area](filters);

  await prepare();
  await (await import("./browser.js")).installBrowsers();
  await buildForTests();
  await lint();
  announce("Testing natively");
  await cargoTest(["--release"], []);
  await testPackage(["package", "browser"]);
});

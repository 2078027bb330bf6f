// `npm test`: sets everything up, then runs every linter and every test.

import { join } from "node:path";
import { prepare, pythonEnvironment } from "./setup.js";
import { announce, ask, main, run } from "./shell.js";
import { buildAll, buildKernelChecks, cargoForWeb, MODULES, WITH_KERNELS } from "./steps.js";
import { installInApps, pack, testPackage } from "./tarball.js";

const modules = /** @type {import("./steps.js").ModuleName[]} */ (Object.keys(MODULES));

async function lint() {
  announce("Linting");
  await run("cargo", ["fmt", "--check"]);
  await run("cargo", ["clippy", "--locked", "--all-targets", "--", "-D", "warnings"]);
  for (const name of modules) await cargoForWeb(name, "clippy", ["--lib", "--examples", "--", "-D", "warnings"]);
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

main(async () => {
  await prepare();
  await (await import("./browser.js")).installBrowsers();
  await buildAll();
  await lint();

  announce("Testing natively");
  await run("cargo", ["test", "--locked", "--release"]);

  for (const name of WITH_KERNELS) await buildKernelChecks(name);
  await installInApps(pack());
  await testPackage("package", "browser");
});

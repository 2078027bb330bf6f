import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before } from "node:test";
import axe from "axe-core";
import { launch, workerScript } from "../../scripts/browser.js";
import { serve } from "../../scripts/serve.js";
import { commandLine, root } from "../../scripts/shell.js";
import { INSTALLED } from "../../scripts/tarball.js";

export const SHOP = {
  categories: [
    { name: "Kitchen", children: [{ name: "Mugs" }, { name: "Kettles" }] },
    { name: "Furniture", children: [{ name: "Sofas" }, { name: "Desks" }] },
    { name: "Bicycles" },
  ],
};
export const MUG = join(root, "tests/photos/mug.png");
export const DIST = join(INSTALLED, "dist");
export const { parts } = JSON.parse(readFileSync(join(DIST, "model/manifest.json"), "utf8"));
export const filesOf = (part) => parts[part].map(({ name }) => name);

/** A function that runs the native command line in `cwd`, and returns what it prints. */
export function commandLineIn(cwd) {
  return (...args) => execFileSync(commandLine, args, { cwd, encoding: "utf8", stdio: "pipe" });
}

/**
 * Starts a browser and a server for one test file. The server has the demo at `/`, the installed tarball's files at
 * `/aislewise/`, and at `/scratch/` a folder with `shop.json` and its built `model`.
 */
export function useBrowser(flags = [], folders = {}) {
  const scratch = mkdtempSync(join(tmpdir(), "aislewise-"));
  const cli = commandLineIn(scratch);
  let browser;
  before(async () => {
    writeFileSync(join(scratch, "shop.json"), JSON.stringify(SHOP));
    cli("build", "shop.json", "-o", "model");
    browser = await launch(flags);
  });
  after(async () => {
    await browser?.close();
    rmSync(scratch, { recursive: true });
  });

  /**
   * A page in a fresh profile, with `load`, `mug()` and `failure()` as globals. `inPage` and `inWorker` run ahead of
   * the package, `body` is the blank page's, `intercept` may answer requests, and the page counts so many `cores`.
   */
  async function visit(
    t,
    { path = "blank", body = "", inPage, inWorker, intercept, policy, cores = 2, ...contextOptions } = {},
  ) {
    const requests = [];
    const server = await serve(
      { "/": "site", "/aislewise/": DIST, "/scratch/": scratch, "/photos/": "tests/photos", ...folders },
      {
        intercept(request, response) {
          requests.push(`${request.method} ${request.url}`);
          if (policy) response.setHeader("content-security-policy", policy);
          if (request.url === "/blank") {
            const head = '<!doctype html><html lang="en"><meta charset="utf-8"><title>Test</title>';
            return Boolean(response.end(`${head}<main><h1>Test</h1>${body}</main>`));
          }
          if (inWorker && workerScript(inWorker)(request, response)) return true;
          return intercept?.(request, response) ?? false;
        },
      },
    );
    const context = await browser.newContext({ serviceWorkers: "block", ...contextOptions });
    t.after(() => context.close().then(server.close));
    const page = await context.newPage();
    await page.addInitScript((value) => Object.defineProperty(navigator, "hardwareConcurrency", { value }), cores);
    if (inPage) await page.addInitScript(inPage);
    await page.goto(server.url + path);
    await page.evaluate(async () => {
      globalThis.load = (await import("/aislewise/index.js")).load;
      globalThis.mug = async (name = "mug.png") => (await fetch(`/photos/${name}`)).blob();
      globalThis.failure = (promise) =>
        promise.then(
          () => "no failure",
          (error) => `${error.name === "AbortError" ? error.name : error.code}: ${error.message}`,
        );
    });
    const downloads = (file) => requests.filter((request) => request.match(file)).length;
    return { page, requests, downloads, server };
  }
  return { visit, cli, scratch, browser: () => browser };
}

export async function until(condition) {
  while (!(await condition())) await new Promise((resolve) => setTimeout(resolve, 20));
}

/** Fails on any violation of axe's rules. */
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run());
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
    [],
  );
}

/** The same paths, and nearly the same probability. */
export function assertSameAnswer(actual, expected) {
  const shape = (answer) => JSON.stringify(answer, (key, value) => (key === "probability" ? 0 : value));
  assert.equal(shape(actual), shape(expected));
  assert.ok(Math.abs(actual.suggestions[0].probability - expected.suggestions[0].probability) < 0.03);
}

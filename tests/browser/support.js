import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before } from "node:test";
import { launch, workerScript } from "../../scripts/browser.js";
import { serve } from "../../scripts/serve.js";
import { commandLine, root } from "../../scripts/shell.js";

export const SHOP = {
  categories: [
    { name: "Kitchen", children: [{ name: "Mugs" }, { name: "Kettles" }] },
    { name: "Furniture", children: [{ name: "Sofas" }, { name: "Desks" }] },
    { name: "Bicycles" },
  ],
};
export const MUG = join(root, "tests/photos/mug.png");
export const { parts } = JSON.parse(readFileSync(join(root, "dist/model/manifest.json"), "utf8"));
export const filesOf = (part) => parts[part].map(({ name }) => name);

/**
 * Starts a browser and a server for one test file. The server has the demo at `/`, and at `/scratch/` a folder with
 * `shop.json` and its built `model`.
 */
export function useBrowser(flags = [], folders = {}) {
  const scratch = mkdtempSync(join(tmpdir(), "aislewise-"));
  const cli = (...args) => execFileSync(commandLine, args, { cwd: scratch, encoding: "utf8", stdio: "pipe" });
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
   * A page in a fresh profile, with `load` and `mug()` as globals. `inWorker` runs ahead of the package's worker, and
   * `intercept` may answer requests.
   */
  async function visit(t, { path = "blank", inWorker, intercept, policy, viewport } = {}) {
    const requests = [];
    const server = await serve(
      { "/": "site", "/scratch/": scratch, "/photos/": "tests/photos", ...folders },
      {
        intercept(request, response) {
          requests.push(`${request.method} ${request.url}`);
          if (policy) response.setHeader("content-security-policy", policy);
          if (request.url === "/blank") return Boolean(response.end("<!doctype html><title>Test</title>"));
          if (inWorker && workerScript(inWorker)(request, response)) return true;
          return intercept?.(request, response) ?? false;
        },
      },
    );
    const context = await browser.newContext({ viewport });
    t.after(() => context.close().then(server.close));
    const page = await context.newPage();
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
    const downloads = (file) => requests.filter((request) => request.endsWith(file)).length;
    return { page, requests, downloads };
  }
  return { visit, cli, scratch };
}

export async function until(condition) {
  while (!(await condition())) await new Promise((resolve) => setTimeout(resolve, 20));
}

// Headless browsers, for the tests, the benchmarks and the screenshot.

import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, firefox } from "playwright-core";
import { announce, ask, root, run } from "./shell.js";

export const SOFTWARE_WEBGPU = ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"];

/** The first name of each is Debian's package too. */
const BROWSERS = {
  chromium: { names: ["chromium", "google-chrome"], playwright: chromium },
  firefox: { names: ["firefox-esr", "firefox"], playwright: firefox },
};

/**
 * The program in `CHROMIUM` or `FIREFOX`, or else on the path, or else Playwright's.
 * @param {keyof typeof BROWSERS} browser
 * @returns {string | undefined}
 */
export function findBrowser(browser) {
  const { names, playwright } = BROWSERS[browser];
  const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return (
    process.env[browser.toUpperCase()] ?? [...onPath, playwright.executablePath()].find((path) => existsSync(path))
  );
}

/** Installs each browser that is missing: Debian's package for root, and otherwise Playwright's build. */
export async function installBrowsers() {
  for (const browser of /** @type {const} */ (["chromium", "firefox"]).filter((name) => !findBrowser(name))) {
    announce(`Installing ${browser}`);
    if (process.getuid?.() === 0 && ask("grep", ["-qx", "ID=debian", "/etc/os-release"]) !== undefined) {
      const env = { DEBIAN_FRONTEND: "noninteractive" };
      await run("apt-get", ["update", "-qq"]);
      await run("apt-get", ["install", "-y", "-qq", BROWSERS[browser].names[0]], { env });
    } else {
      await run("npx", ["playwright-core", "install", "--no-shell", browser]);
    }
  }
}

/**
 * @param {string[]} [flags]
 * @returns {Promise<import("playwright-core").Browser>}
 */
export function launch(flags = []) {
  return chromium.launch({ executablePath: findBrowser("chromium"), args: ["--disable-quic", ...flags] });
}

/**
 * For `serve`: runs `prelude` in each of the package's workers, ahead of its own code.
 * @param {() => void} prelude
 * @returns {import("./serve.js").Intercept}
 */
export function workerScript(prelude) {
  return (request, response) => {
    const [path] = /workers\/[\w-]+\.js$/.exec(request.url ?? "") ?? [];
    if (path)
      response
        .setHeader("content-type", "text/javascript")
        .end(`(${prelude})();${readFileSync(join(root, "dist", path))}`);
    return Boolean(path);
  };
}

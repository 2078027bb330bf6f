// `npm run screenshot`: the README's picture of the demo. It needs `npm run build` first.

import { join } from "node:path";
import { launch } from "./browser.js";
import { serve } from "./serve.js";
import { root } from "./shell.js";

const server = await serve({ "/": "site" });
const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1312, height: 600 }, deviceScaleFactor: 1.5 });
await page.goto(server.url);
await page.locator("#title").fill("Red ceramic, never used");
// The second time round, the time shown is the photo's and not the download's.
for (const photo of ["mug-sideways.jpg", "mug.png"]) {
  await page.locator("#photo").setInputFiles(join(root, "tests/photos", photo));
  await page.getByText("title + photo").waitFor({ state: "hidden" });
  await page.getByText("title + photo").waitFor();
}
await page.screenshot({ path: join(root, "docs/demo.png"), fullPage: true });
await browser.close();
server.close();

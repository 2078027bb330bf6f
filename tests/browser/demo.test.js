import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { MUG, useBrowser } from "./support.js";

const { visit } = useBrowser();
const best = (page, text) => page.locator("#suggestions > li:first-child", { hasText: text }).waitFor();
const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

test("paths follow the title as it is typed, and fit a phone", async (t) => {
  const { page } = await visit(t, { path: "", viewport: { width: 340, height: 700 } });
  await page.getByRole("textbox").pressSequentially("Electric kettle");
  await best(page, /Kitchen & Appliances\d+%Small Kitchen Appliances\d+%Kettles\d+%/);
  assert.match(await page.locator("#timing").innerText(), /^title · CPU · \d+ ms$/);
  assert.equal(await page.locator("#tree .best").count(), 3);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
  await page.getByRole("textbox").clear();
  assert.equal(await page.locator("li").count(), 0);
});

test("a photo can be picked, dropped or pasted, and removed", async (t) => {
  const { page } = await visit(t, { path: "" });
  const send = (type) =>
    page.evaluate(
      ([type, bytes]) => {
        const data = new DataTransfer();
        data.items.add(new File([new Uint8Array(bytes)], "mug.png"));
        const init = { bubbles: true, dataTransfer: data, clipboardData: data };
        document.body.dispatchEvent(type === "drop" ? new DragEvent(type, init) : new ClipboardEvent(type, init));
      },
      [type, [...readFileSync(MUG)]],
    );
  for (const add of [() => page.locator("#photo").setInputFiles(MUG), () => send("drop"), () => send("paste")]) {
    await add();
    await best(page, "Mugs & Cups");
    await page.getByRole("button", { name: "Remove" }).click();
    assert.equal(await page.locator("li").count(), 0);
  }
});

test("an own taxonomy's names stay text, and a bad one gets an error", async (t) => {
  const { page } = await visit(t, { path: "" });
  const name = "<img src=x onerror=alert(1)>";
  await page.getByRole("textbox").fill("img onerror alert");
  const tree = JSON.stringify({ categories: [{ name }, { name: "Sofas" }] });
  await page.locator("#taxonomy").setInputFiles(file("mine.json", tree));
  await best(page, name);
  assert.equal(await page.locator("li img").count(), 0);
  await page.locator("#taxonomy").setInputFiles(file("broken.json", "{"));
  assert.match(await page.getByRole("alert").innerText(), /broken.json: the JSON is malformed/);
});

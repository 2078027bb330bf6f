import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { MUG, useBrowser } from "./support.js";

const { visit, cli, scratch } = useBrowser();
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

for (const head of ["ttc", "ttc-published", "flat", "dhc"]) {
  test(`a trained ${head} folder gives the command line's answers`, async (t) => {
    const brands = { Zorvex: "Kitchen > Mugs", Quillam: "Furniture", Oxtrel: "Bicycles" };
    const row = ([brand, path], at) => `${brand} ${at},${brand === "Zorvex" && at < 4 ? MUG : ""},${path}`;
    const rows = Array.from({ length: 15 }, (_, at) => Object.entries(brands).map((entry) => row(entry, at)));
    writeFileSync(join(scratch, "rows.csv"), ["title,photo,category", ...rows.flat()].join("\n"));
    cli("train", "rows.csv", "--taxonomy", "shop.json", "--head", head, "-o", head);

    const { page } = await visit(t, { path: `?model=scratch/${head}` });
    await page.getByRole("textbox").fill("Quillam, as new");
    await best(page, /^Furniture/);
    await page.locator("#photo").setInputFiles(MUG);
    await page.getByText("title + photo").waitFor();
    const shown = await page.locator("#suggestions .crumb:last-child span").allTextContents();
    const flags = ["--model", head, "--json", "--top", "5", "--title", "Quillam, as new", "--photo", MUG];
    const { suggestions } = JSON.parse(cli("suggest", ...flags));
    assert.deepEqual(
      shown,
      suggestions.map(({ path }) => path.at(-1).name),
    );
    const percent = Number((await page.locator("#suggestions strong").first().innerText()).replace(/\D/g, ""));
    assert.ok(Math.abs(percent - 100 * suggestions[0].probability) <= 1);
  });
}

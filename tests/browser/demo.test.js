import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertAccessible, filesOf, MUG, useBrowser } from "./support.js";

const { visit, cli, scratch } = useBrowser([], { "/shop/demo/": "site" });
const best = (page, text) => page.locator("#suggestions > li:first-child", { hasText: text }).waitFor();
const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

test("paths follow the title as it is typed, and fit a phone", async (t) => {
  const { page } = await visit(t, { path: "", viewport: { width: 340, height: 700 } });
  await page.locator("#title").pressSequentially("Electric kettle");
  await best(page, /Kitchen & Appliances>?\d+%\D+\d+%Kettles>?\d+%/);
  await page.locator("#timing", { hasText: /^title · CPU · \d+ ms$/ }).waitFor();
  assert.equal(await page.locator("#tree .best").count(), 3);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
  await assertAccessible(page);
  await page.locator("#title").clear();
  assert.equal(await page.locator("#playground li").count(), 0);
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
    assert.equal(await page.locator("#playground li").count(), 0);
  }
});

test("an own taxonomy's names stay text, and a bad one gets an error", async (t) => {
  const { page } = await visit(t, { path: "" });
  const name = "<img src=x onerror=alert(1)>";
  await page.locator("#title").fill("img onerror alert");
  const tree = JSON.stringify({ categories: [{ name }, { name: "Sofas" }] });
  await page.locator("#taxonomy").setInputFiles(file("mine.json", tree));
  await best(page, name);
  assert.equal(await page.locator("li img").count(), 0);
  await page.locator("#taxonomy").setInputFiles(file("broken.json", "{"));
  assert.match(await page.getByRole("alert").innerText(), /broken.json: the JSON is malformed/);
});

test("the sample form submits the category's id", async (t) => {
  const { page } = await visit(t, { path: "#form" });
  await page.locator("#sell-title").fill("Electric kettle");
  await page.getByRole("radio", { name: /^Kettles/ }).click();
  await assertAccessible(page);
  await page.getByRole("button", { name: "List it" }).click();
  assert.match(await page.locator("#submitted").innerText(), /category=kettles /);
});

test("a model folder opens, and so does the download of it", async (t) => {
  const { page } = await visit(t, { path: "" });
  await page.locator("#title").fill("Velvet couch");
  await page.locator("#model").setInputFiles(join(scratch, "model"));
  await best(page, /^Furniture.*Sofas/);
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download the model").click()]);
  await download.saveAs(join(scratch, download.suggestedFilename()));
  await page.getByRole("button", { name: "Built-in" }).click();
  await best(page, /^Home & Furniture/);
  await page.locator("#taxonomy").setInputFiles(join(scratch, "categories.zip"));
  await best(page, /^Furniture.*Sofas/);
});

test("a catalogue is classified, the least certain first, corrected and downloaded", async (t) => {
  const { page } = await visit(t, { path: "?model=scratch/model#catalogue" });
  const rows = [
    "001;Electric kettle;",
    "002;Zorvex Glide 3000;",
    "003;Zorvex Glide 5000, boxed;",
    "004;Leather sofa;Mine",
  ];
  await page
    .locator("#catalogue-file")
    .setInputFiles(file("shop.csv", ["SKU;Product Name;Aisle", ...rows].join("\r\n")));
  const row = (text) => page.locator("#rows tr", { hasText: text });
  await row("Zorvex").first().waitFor();
  assert.match((await page.locator("#rows tr").allInnerTexts()).slice(0, 2).join(), /Zorvex.*Zorvex/s);
  await assertAccessible(page);

  await row("3000").getByText("Change").click();
  await page.getByRole("dialog").getByRole("radio", { name: /Desks/ }).click();
  await page.getByText("Use this category").click();
  await row("5000").filter({ hasText: "Desks" }).waitFor();
  const downloaded = async (button) => {
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText(button).click()]);
    return readFileSync(await download.path(), "utf8");
  };
  assert.match(
    await downloaded("with suggestions"),
    /\r\n001;Electric kettle;;Kitchen > Kettles;.*\r\n002;[^;]*;;Furniture > Desks/,
  );
  await page.getByPlaceholder("a column").fill("Aisle");
  assert.match(
    await downloaded("Download filled"),
    /^SKU;Product Name;Aisle\r\n001;Electric kettle;Kitchen > Kettles\r\n002;[^;]*;Furniture > Desks\r\n.*;Mine/s,
  );
});

test("under a sub-path it can be installed, and works with the network off after one visit", async (t) => {
  const { page, server, downloads } = await visit(t, { path: "shop/demo/", serviceWorkers: "allow" });
  await page.getByText("This page now works offline").waitFor();
  const { installabilityErrors } = await (
    await page.context().newCDPSession(page)
  ).send("Page.getInstallabilityErrors");
  assert.deepEqual(
    installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"),
    [],
  );
  assert.deepEqual(filesOf("photo").filter(downloads), []);
  await page.getByText("Read photos offline too").click();
  await page.getByText("Photos are read offline").waitFor();

  server.close();
  await page.context().setOffline(true);
  await page.reload();
  await page.locator("#title").fill("Electric kettle");
  await best(page, "Kettles");
  await page.locator("#title").clear();
  await page.locator("#photo").setInputFiles(MUG);
  await best(page, "Mugs & Cups");
});

for (const head of ["ttc", "ttc-published", "flat", "dhc"]) {
  test(`a trained ${head} folder gives the command line's answers`, async (t) => {
    const brands = { Zorvex: "Kitchen > Mugs", Quillam: "Furniture", Oxtrel: "Bicycles" };
    const row = ([brand, path], at) => `${brand} ${at},${brand === "Zorvex" && at < 4 ? MUG : ""},${path}`;
    const rows = Array.from({ length: 15 }, (_, at) => Object.entries(brands).map((entry) => row(entry, at)));
    writeFileSync(join(scratch, "rows.csv"), ["title,photo,category", ...rows.flat()].join("\n"));
    cli("train", "rows.csv", "--taxonomy", "shop.json", "--head", head, "--quality", "compact", "-o", head);

    // A team rounds a little differently, which could swap two paths that are all but tied.
    const { page } = await visit(t, { path: `?model=scratch/${head}`, cores: 1 });
    await page.locator("#title").fill("Quillam, as new");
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

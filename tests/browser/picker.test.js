/* global changes, picker */
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertAccessible, filesOf, MUG, until, useBrowser } from "./support.js";

const { visit, scratch } = useBrowser();

async function visitForm(t, attributes = 'model="scratch/model"', options = {}) {
  const body = `<form>
    <label>Title <input name="title"></label><label>Photos <input name="photos[]" type="file" multiple></label>
    <aislewise-picker name="category" title-input="title" photo-input="photos[]" ${attributes}></aislewise-picker>
    <button type="reset">Reset</button></form>`;
  const visited = await visit(t, { body, ...options });
  const { page } = visited;
  await page.evaluate(async () => {
    globalThis.picker = document.querySelector("aislewise-picker");
    globalThis.changes = [];
    document.addEventListener("change", ({ target }) => target === picker && changes.push(picker.value));
    await import("/aislewise/picker.js");
  });
  return {
    ...visited,
    title: page.getByLabel("Title", { exact: true }),
    first: (name) => page.locator("[part~=choice]:first-child", { hasText: name }).waitFor(),
    submitted: () => page.evaluate(() => new FormData(picker.form).get("category")),
  };
}

test("it preselects only what is confident, and never changes the seller's choice", async (t) => {
  const { page, title, first, submitted, downloads } = await visitForm(t);
  await title.fill("Electric kettle");
  await first("Kettles");
  await until(async () => (await submitted()) === "Kitchen > Kettles");
  await assertAccessible(page);
  await title.fill("x");
  await until(async () => (await submitted()) === "");
  assert.equal(await page.getByRole("radio").count(), 3);

  await title.fill("Electric kettle");
  await page.getByRole("radio", { name: /Kettles/, checked: true }).click();
  await title.fill("Leather sofa");
  await page.getByRole("radio", { name: /Sofas/ }).waitFor();
  assert.equal(await submitted(), "Kitchen > Kettles");
  assert.ok(await page.getByRole("radio", { name: /Kettles/ }).isChecked());
  assert.deepEqual(await page.evaluate(() => changes), ["Kitchen > Kettles", "", "Kitchen > Kettles"]);
  assert.deepEqual(filesOf("photo").filter(downloads), []);
});

test("it honours required, reset and disabled", async (t) => {
  const { page, title, first, submitted } = await visitForm(t, 'model="scratch/model" required');
  const isValid = () => page.evaluate(() => picker.form.checkValidity());
  assert.equal(await isValid(), false);
  await title.fill("Leather sofa");
  await page.getByRole("radio", { name: /Sofas/ }).click();
  assert.equal(await isValid(), true);
  await page.getByText("Reset").click();
  assert.deepEqual([await submitted(), await isValid(), await page.getByRole("radio").count()], ["", false, 0]);
  await title.fill("Electric kettle");
  await first("Kettles");
  await until(async () => (await submitted()) === "Kitchen > Kettles");
  await page.evaluate(() => (picker.disabled = true));
  assert.deepEqual([await submitted(), await page.getByRole("radio").first().isDisabled()], [null, true]);
});

test("the keyboard alone chooses, searches and browses", async (t) => {
  const { page, title, first, submitted } = await visitForm(t);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await title.fill("Electric kettle");
  await first("Kettles");
  await press("Tab", "Tab", "ArrowDown");
  assert.equal(await submitted(), await page.getByRole("radio").nth(1).inputValue());
  await press("Tab", "Tab", "Enter", "Tab", ..."DES");
  await assertAccessible(page);
  await press("Enter", "Enter");
  assert.equal(await submitted(), "Furniture > Desks");
  await press("Tab", "Tab", "Enter", "ArrowDown", "ArrowDown", "ArrowDown", "Enter");
  await assertAccessible(page);
  await press("Enter");
  assert.equal(await submitted(), "Furniture > Sofas");
  assert.equal(await page.evaluate(() => picker.shadowRoot.activeElement.value), "Furniture > Sofas");
});

const failures = {
  "its weights": [
    'model="scratch/model"',
    { intercept: ({ url }, response) => url.endsWith(filesOf("small_text")[0]) && response.writeHead(500).end() },
  ],
  "WebAssembly, for a model": ['model="scratch/model"', { policy: "default-src 'self'" }],
  "WebAssembly, for a JSON tree": ['taxonomy="scratch/shop.json"', { policy: "default-src 'self'" }],
};
for (const [missing, [attributes, options]] of Object.entries(failures)) {
  test(`search and browsing work without ${missing}`, async (t) => {
    const { page, submitted } = await visitForm(t, attributes, options);
    await page.getByText("There are no suggestions just now").waitFor();
    await page.getByText("Search or browse all").click();
    await page.getByRole("button", { name: "Kitchen" }).click();
    await page.getByRole("button", { name: "Mugs" }).click();
    assert.equal(await submitted(), "Kitchen > Mugs");
    await page.getByText("Search or browse all").click();
    await page.getByRole("searchbox").fill("furn sof");
    await page.getByRole("button", { name: "Sofas" }).click();
    assert.equal(await submitted(), "Furniture > Sofas");
  });
}

test("it can be translated and styled, shows names as text, and frees its workers", async (t) => {
  const name = "<img src=x onerror=alert(1)>";
  writeFileSync(join(scratch, "odd.json"), JSON.stringify({ categories: [{ id: 7, name }, { name: "Sofas" }] }));
  const { page, first } = await visitForm(t, `taxonomy="scratch/odd.json" value="7" messages='{"label":"Rubrik"}'`);
  await first(name);
  await page.addStyleTag({ content: "aislewise-picker::part(chosen) { color: rgb(1, 2, 3) }" });
  const row = page.getByRole("group", { name: "Rubrik" }).locator("label");
  assert.deepEqual(await row.evaluate((it) => [getComputedStyle(it).color, it.querySelector("img")]), [
    "rgb(1, 2, 3)",
    null,
  ]);
  await page.evaluate(() => picker.remove());
  await until(() => page.workers().length === 0);
});

test("no request carries a title or a photo", async (t) => {
  const seen = [];
  const { page, title, first, requests, server } = await visitForm(t, "", {
    intercept: ({ headers }) => void seen.push(headers),
  });
  const sent = [];
  page.context().on("request", (request) => sent.push(request));
  await title.fill("Zebraprint mug");
  await page.getByLabel("Photos").setInputFiles([MUG, MUG.replace(".png", "-sideways.jpg")]);
  await title.fill("");
  await first("Mugs & Cups");
  assert.ok(sent.length > 10 && sent.every((request) => request.url().startsWith(server.url) && !request.postData()));
  // Each is a plain GET of one of the package's own files.
  for (const request of requests.filter((request) => !/blank|favicon/.test(request))) {
    assert.ok(readFileSync(join("dist", /^GET \/aislewise\/([\w/.-]+)$/.exec(request)[1])));
  }
  assert.doesNotMatch(JSON.stringify(seen), /zebra|mug|content-length|cookie/i);
});

/** The most CPU time that a task on the page's main thread took during `work`. Waiting for a core does not count. */
async function longestTask(page, work) {
  const browser = page.context().browser();
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
  await work();
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const mains = traceEvents.filter(({ args }) => args?.name === "CrRendererMain").map(({ tid }) => tid);
  const tasks = traceEvents.filter(({ name, tid, tdur }) => name === "RunTask" && tdur && mains.includes(tid));
  assert.ok(tasks.length > 20);
  return Math.max(...tasks.map(({ tdur }) => tdur / 1000));
}

test("twenty keystrokes while a photo is read: the last answer shows, and the photo is encoded once", async (t) => {
  const inWorker = () =>
    addEventListener("message", ({ data }) => data.path?.[0] === "encodePhoto" && console.log("encoding"));
  const { page, title, first } = await visitForm(t, undefined, { inWorker });
  let encodings = 0;
  page.on("console", (message) => (encodings += Number(message.text() === "encoding")));
  await title.fill("Sofa");
  await first("Sofas");
  const milliseconds = await longestTask(page, async () => {
    await title.clear();
    await page.getByLabel("Photos").setInputFiles(MUG);
    await title.pressSequentially("Desk, or a mug maybe", { delay: 50 });
    await until(() => encodings > 0);
  });
  const { suggestions } = await page.evaluate(() =>
    picker.classifier.suggest(
      { title: picker.form.title.value, photo: picker.form["photos[]"].files },
      { leavesOnly: true },
    ),
  );
  const shown = () => page.getByRole("radio").evaluateAll((radios) => radios.map(({ value }) => value).join());
  await until(async () => (await shown()) === suggestions.map(({ id }) => id).join());
  assert.equal(encodings, 1);
  assert.ok(milliseconds < 50, `${milliseconds} ms`);
});

test("while 5,000 raw categories are read, the page stays responsive and shows the time left", async (t) => {
  const paths = Array.from({ length: 5000 }, (_, at) => `Aisle ${at % 50} > Shelf ${at}`);
  writeFileSync(join(scratch, "large.txt"), [...paths, "Kettles"].join("\n"));
  const { page, title, first } = await visitForm(t);
  const milliseconds = await longestTask(page, async () => {
    await page.evaluate(() => {
      picker.removeAttribute("model");
      picker.setAttribute("taxonomy", "scratch/large.txt");
    });
    await page.getByText(/About \d+ s left/).waitFor();
    await title.fill("Electric kettle");
    await page.locator("[part=progress]").waitFor({ state: "hidden", timeout: 0 });
  });
  await first("Kettles");
  assert.ok(milliseconds < 50, `${milliseconds} ms`);
});

test("a raw taxonomy is fetched once, and what lies under a placeholder can be chosen", async (t) => {
  writeFileSync(join(scratch, "tree.csv"), "path\nMugs\nUncategorized\nUncategorized > Kites\n");
  const { page, title, first, downloads } = await visitForm(t, 'taxonomy="scratch/tree.csv" any-level');
  await title.fill("Stunt kite");
  await first("Kites");
  await page.locator("[part~=summary]").click();
  await page.locator("[part~=search]").fill("uncategorized");
  await page.locator("[part~=item]", { hasText: /Kites/ }).waitFor();
  assert.deepEqual([await page.locator("[part~=item]").count(), downloads("tree.csv")], [1, 1]);
});

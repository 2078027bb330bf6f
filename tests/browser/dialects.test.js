import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { assertAccessible, SHOP, useBrowser } from "./support.js";

const { visit } = useBrowser();
const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

test("a page fetches the tools only for another layout than our JSON or a list of paths", async (t) => {
  const { page, downloads } = await visit(t);
  const firstPath = (text) =>
    page.evaluate(async (text) => {
      const { loadTaxonomy } = await import("/aislewise/index.js");
      const [top] = (await loadTaxonomy({ taxonomy: new File([text], "tree") })).categories;
      return [top.name, top.children[0].name];
    }, text);
  assert.deepEqual(await firstPath(JSON.stringify(SHOP)), ["Kitchen", "Mugs"]);
  assert.deepEqual(await firstPath("Hi/Fi > Leads\nHi/Fi > Stands"), ["Hi/Fi", "Leads"]);
  assert.equal(downloads(/tools-/), 0);
  assert.deepEqual(await firstPath("Kitchen/Mugs\nKitchen/Kettles"), ["Kitchen", "Mugs"]);
  assert.ok(downloads(/tools-/) > 0);
});

test("the demo shows what it read of a taxonomy and a catalogue, and fills in the catalogue's dialect", async (t) => {
  const { page } = await visit(t, { path: "#catalogue" });
  const tree = "name,path,slug\nKitchen,,k\nKettles,Kitchen,ke\nHome,,h\nSofas,Home,s\n";
  await page.locator("#taxonomy").setInputFiles(file("tree.csv", tree));
  await page.getByText(/tree.csv has 4 categories.*Kitchen > Kettles.*Left out: "slug"/s).waitFor();

  const rows = "sku,store_view_code,name,categories\n1,,Electric kettle,\n1,de,Electric kettle,\n";
  await page.locator("#catalogue-file").setInputFiles(file("shop.csv", rows));
  await page.getByText(/shop.csv has 1 product: .*dialect: Magento/).waitFor();
  await assertAccessible(page);
  await page.getByPlaceholder("a column").fill("categories");
  const filled = page.waitForEvent("download", (download) => download.suggestedFilename().endsWith(".csv"));
  await page.getByText("Download filled").click();
  const expected = rows.replace("kettle,", "kettle,Default Category/Kitchen/Kettles");
  assert.equal(readFileSync(await (await filled).path(), "utf8"), expected);

  await page.getByRole("button", { name: "Built-in" }).click();
  assert.ok(await page.locator("#tree-read").isHidden());
});

test("the demo lists a row for review if its own category is not in the taxonomy", async (t) => {
  const { page } = await visit(t, { path: "?model=scratch/model#catalogue" });
  const rows = "title,category\nLeather sofa,Furniture > Sofas\nElectric kettle,OFFERS\n";
  await page.locator("#catalogue-file").setInputFiles(file("shop.csv", rows));
  await page.getByText("2 products: 1 to review, 1 confident").waitFor();
  assert.match(await page.locator("#rows tr").first().innerText(), /"OFFERS" is not in the taxonomy/);
});

import "aislewise/picker";
import { startCatalogue } from "./catalogue/index.js";
import { startCategories } from "./categories.js";
import { startForm } from "./form.js";
import { startOffline } from "./offline/index.js";
import { startPlayground } from "./playground/index.js";

function showTab(): void {
  const tabs = [...document.querySelectorAll<HTMLElement>("[data-tab]")];
  const current = tabs.find(({ dataset }) => `#${dataset.tab}` === location.hash) ?? tabs[0];
  for (const tab of tabs) tab.hidden = tab !== current;
  for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a")) {
    link.ariaCurrent = link.hash === `#${current.dataset.tab}` ? "page" : null;
  }
}

addEventListener("hashchange", showTab);
showTab();
startCategories([startForm(), startPlayground(), startCatalogue(), startOffline()]);

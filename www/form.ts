// The second tab: a listing form with the element in it.

import type { AislewisePicker } from "aislewise/picker";
import type { Listener } from "./categories.js";
import { byId } from "./dom.js";

export function startForm(): Listener {
  const form = byId<HTMLFormElement>("sell");
  const picker = form.elements.namedItem("category") as AislewisePicker;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const category = new FormData(form).get("category") as string;
    byId("submitted").textContent = `The form would send category=${category} (${picker.path.join(" › ")}).`;
  });
  form.addEventListener("reset", () => (byId("submitted").textContent = ""));
  return {
    onClassifier(classifier) {
      picker.value = "";
      picker.classifier = classifier ?? null;
    },
    onProgress({ task }) {
      if (task === "names") picker.refresh();
    },
  };
}

// The second tab: a listing form with the element in it.

import type { Classifier } from "aislewise";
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
  const onClassifier = (classifier: Classifier | undefined): void => {
    if (classifier === picker.classifier) return;
    picker.value = "";
    picker.classifier = classifier ?? null;
  };
  return {
    onClassifier,
    onEarlyClassifier: onClassifier,
    onProgress({ task }) {
      if (task === "names") picker.refresh();
    },
  };
}

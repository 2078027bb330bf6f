import type { Classifier } from "aislewise";
import type { AislewisePicker } from "aislewise/picker";
import { byId } from "../dom.js";
import { type Row, suggested } from "./rows.js";

const dialog = byId<HTMLDialogElement>("correct");
const picker = dialog.querySelector("aislewise-picker") as AislewisePicker;

export function lendToDialog(classifier: Classifier | undefined): void {
  picker.classifier = classifier ?? null;
}

/** The category that the person picks for a row, unless they cancel. */
export async function askForCategory(row: Row): Promise<Row["chosen"]> {
  picker.form?.reset();
  const title = row.listing.title ?? "";
  byId("correct-title").textContent = title || `Row ${row.number}`;
  (dialog.querySelector("input") as HTMLInputElement).value = title;
  picker.photo = row.listing.photo;
  picker.value = (row.chosen ?? suggested(row))?.id;
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => (dialog.onclose = resolve));
  return dialog.returnValue ? { id: picker.value, path: picker.path } : undefined;
}

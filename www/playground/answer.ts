import type { Answer, Device, Suggestion } from "aislewise";
import { byId, element, percent, say } from "../dom.js";
import { treeOf } from "./tree.js";

const SHOWN = 5;

export function showAnswer(answer: Answer, device: Device, milliseconds: number): void {
  const { suggestions, confident, used, warnings } = answer;
  byId("suggestions").replaceChildren(...suggestions.slice(0, SHOWN).map(breadcrumbs));
  byId("tree").replaceChildren(...treeOf(suggestions));
  const sure = confident?.path.map(({ name }) => name).join(" › ");
  byId("confident").replaceChildren(
    ...(sure ? ["Confident of ", element("strong", "", sure)] : ["Not confident of any category."]),
  );
  say("timing", `${used.join(" + ")} · ${device === "webgpu" ? "WebGPU" : "CPU"} · ${Math.ceil(milliseconds)} ms`);
  say("warnings", warnings.map(sentence).join("\n"));
  say("error", "");
}

export function clearAnswer(error?: Error): void {
  for (const id of ["suggestions", "tree", "confident"]) byId(id).replaceChildren();
  say("timing", "");
  say("warnings", "");
  say("error", error?.message ?? "");
}

function breadcrumbs({ path, probability }: Suggestion): HTMLElement {
  const crumbs = path.map((step) =>
    element("span", "crumb", element("span", "", step.name), element("small", "", percent(step.probability))),
  );
  return element("li", "", element("span", "crumbs", ...crumbs), element("strong", "", percent(probability)));
}

function sentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}

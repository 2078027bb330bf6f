import type { Answer, Classifier, DeviceTimings, Suggestion } from "aislewise";
import { byId, element, percent, say } from "../dom.js";
import { treeOf } from "./tree.js";

const SHOWN = 5;
const EARLY = "A first guess from the title's words. A better one follows when the model has loaded.";
const TIMED = { cpu: "the CPU", packed: "WebGPU with bytes", float: "WebGPU with floats" };

export function showAnswer(answer: Answer, { device, deviceTimings }: Classifier, milliseconds: number): void {
  const { suggestions, confident, used, warnings, early } = answer;
  byId("suggestions").replaceChildren(...suggestions.slice(0, SHOWN).map(breadcrumbs));
  byId("tree").replaceChildren(...treeOf(suggestions));
  const sure = confident?.path.map(({ name }) => name).join(" › ");
  byId("confident").replaceChildren(
    ...(sure ? ["Confident of ", element("strong", "", sure)] : [early ? EARLY : "Not confident of any category."]),
  );
  const basis = early ? "first guess" : used.join(" + ");
  say("timing", `${basis} · ${device === "webgpu" ? "WebGPU" : "CPU"} · ${Math.ceil(milliseconds)} ms`);
  say("device-timings", deviceTimings ? measured(deviceTimings) : "");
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

function measured(timings: DeviceTimings): string {
  const each = Object.entries(TIMED).map(([key, name]) => {
    const milliseconds = timings[key as keyof DeviceTimings];
    return `${milliseconds === undefined ? "too long" : `${milliseconds.toFixed(1)} ms`} on ${name}`;
  });
  return `On this device, one block of the photo encoder took ${each.join(", ")}.`;
}

function sentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}

import type { Step, Suggestion } from "aislewise";
import { element, percent } from "../dom.js";

/** Branches with less probability are summed up in one row. */
const SMALLEST_SHOWN = 0.01;

interface Branch {
  step: Step;
  children: Map<string, Branch>;
}

/** The part of the taxonomy that the suggestions pass through, as list items with bars. */
export function treeOf(suggestions: Suggestion[]): HTMLElement[] {
  const top = new Map<string, Branch>();
  for (const { path } of suggestions) {
    let siblings = top;
    for (const step of path) {
      const branch = siblings.get(step.id) ?? { step, children: new Map<string, Branch>() };
      siblings.set(step.id, branch);
      siblings = branch.children;
    }
  }
  return items(top, 1, new Set(suggestions[0].path.map(({ id }) => id)));
}

function items(branches: Map<string, Branch>, total: number, best: Set<string>): HTMLElement[] {
  const shown = [...branches.values()]
    .filter(({ step }) => step.probability >= SMALLEST_SHOWN || best.has(step.id))
    .sort((a, b) => b.step.probability - a.step.probability);
  const list = shown.map(({ step, children }) => {
    const below = items(children, step.probability, best);
    const own = row(step.name, step.probability, best.has(step.id) ? "best" : "");
    return element("li", "", own, ...(below.length > 0 ? [element("ul", "", ...below)] : []));
  });
  const rest = shown.reduce((left, { step }) => left - step.probability, total);
  if (shown.length > 0 && rest >= SMALLEST_SHOWN) list.push(element("li", "", row("the rest", rest, "rest")));
  return list;
}

function row(name: string, probability: number, kind: string): HTMLElement {
  const bar = element("i", "");
  bar.style.setProperty("--share", `${100 * probability}%`);
  return element("div", `branch ${kind}`, element("span", "", name), bar, element("small", "", percent(probability)));
}

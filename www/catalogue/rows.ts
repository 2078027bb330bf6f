import type { Answer, Listing } from "aislewise";
import { byId, element, percent, say } from "../dom.js";

const PAGE = 50;

export interface Row {
  /** In the file. */
  number: number;
  listing: Listing;
  answer?: Answer | Error;
  /** What is wrong with the category that the file gives it. */
  doubt?: string | null;
  /** What the person reviewing it settled on. */
  chosen?: { id: string; path: readonly string[] };
}

/** With no category to keep, asks for one. */
type Review = (row: Row, kept?: Row["chosen"]) => Promise<void>;

export function suggested({ answer }: Row): Row["chosen"] {
  const best = answer instanceof Error ? undefined : answer?.suggestions[0];
  return best && { id: best.id, path: best.path.map(({ name }) => name) };
}

/** The least certain first, and those that have been reviewed last. */
export function showRows(rows: Row[], description: string, review: Review, count = PAGE): void {
  const certainty = ({ chosen, answer }: Row): number =>
    chosen ? 2 : answer instanceof Error ? 0 : (answer?.suggestions[0].probability ?? 0);
  const rank = (row: Row): number => (row.doubt && !row.chosen ? 0 : certainty(row));
  const isConfident = (row: Row): boolean =>
    !row.chosen && !row.doubt && !(row.answer instanceof Error) && row.answer?.confident?.id === suggested(row)?.id;
  const [reviewed, confident] = [rows.filter(({ chosen }) => chosen).length, rows.filter(isConfident).length];
  const counts = `${rows.length} products: ${rows.length - reviewed - confident} to review, ${confident} confident`;
  byId("bulk-summary").textContent = `${counts}, ${reviewed} reviewed. Correct a few, and similar rows follow.`;
  const warnings = new Set(
    rows.slice(0, 100).flatMap(({ answer }) => (answer instanceof Error ? [] : (answer?.warnings ?? []))),
  );
  say("bulk-notes", [description, ...[...warnings].slice(0, 3).map((warning) => `Note: ${warning}.`)].join("\n"));

  const line = (row: Row): HTMLElement => {
    const category = row.chosen ?? suggested(row);
    const button = (label: string, kept?: Row["chosen"]): HTMLElement =>
      Object.assign(element("button", "", label), {
        ariaLabel: `${label} row ${row.number}`,
        onclick: () => review(row, kept),
      });
    const cells = [
      [String(row.number)],
      [row.listing.title ?? "", ...(row.doubt && !row.chosen ? [element("small", "", `Note: ${row.doubt}.`)] : [])],
      category
        ? [category.path.at(-1) ?? "", element("small", "", category.path.slice(0, -1).join(" › "))]
        : [element("small", "", row.answer instanceof Error ? row.answer.message : "")],
      [row.chosen ? "Reviewed" : category ? percent(certainty(row)) : ""],
      [button("Change"), ...(category && !row.chosen ? [button("Keep", category)] : [])],
    ];
    return element("tr", "", ...cells.map((content) => element("td", "", ...content)));
  };
  const buttons = (): HTMLElement[] => [...byId("rows").querySelectorAll("button")];
  const focused = buttons().findIndex((button) => button === document.activeElement);
  byId("rows").replaceChildren(
    ...rows
      .toSorted((a, b) => rank(a) - rank(b))
      .slice(0, count)
      .map(line),
  );
  buttons()[focused]?.focus({ preventScroll: true });
  byId("more-rows").hidden = count >= rows.length;
  byId("more-rows").onclick = () => showRows(rows, description, review, 2 * count);
  byId("results").hidden = false;
}

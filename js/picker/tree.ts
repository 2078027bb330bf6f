import type { CategoryJson, TaxonomyJson } from "../common/types.js";
import { PLACEHOLDER_NAMES } from "../generated.js";

/** A category, as the picker lists it. */
export interface Category {
  id: string;
  /** The names from the top level down. */
  path: string[];
  parent?: Category;
  children: Category[];
  /** Whether a seller may choose it. */
  choosable: boolean;
  synonyms: readonly string[];
}

export interface Mask {
  within?: string;
  leavesOnly: boolean;
}

/** A taxonomy to browse and search, with no model. */
export class Tree {
  readonly top: Category[];
  readonly #byId = new Map<string, Category>();
  #searchable: { category: Category; name: string; own: string; all: string }[] | undefined;

  constructor({ categories }: TaxonomyJson, { within, leavesOnly }: Mask) {
    const add = (json: CategoryJson, parent?: Category): Category[] => {
      const isPlaceholder = PLACEHOLDER_NAMES.some((name) => name === json.name.toLowerCase());
      const path = [...(parent?.path ?? []), json.name];
      const choosable = !isPlaceholder && (!json.children?.length || (Boolean(json.selectable) && !leavesOnly));
      const id = String(json.id ?? path.join(" > "));
      const category: Category = { id, path, parent, children: [], choosable, synonyms: json.synonyms ?? [] };
      this.#byId.set(id, category);
      category.children = json.children?.flatMap((child) => add(child, category)) ?? [];
      return choosable || category.children.length > 0 ? [category] : [];
    };
    const top = categories.flatMap((json) => add(json));
    const hasPath = ({ path }: Category): boolean => wordsOf(path.join(" ")) === wordsOf(within ?? "");
    const root = within ? (this.find(within) ?? [...this.#byId.values()].find(hasPath)) : undefined;
    this.top = root ? [root] : top;
  }

  find(id: string): Category | undefined {
    return this.#byId.get(id);
  }

  /** The categories in whose path or synonyms each word of the query starts a word: those named so first. */
  search(query: string): Category[] {
    const below = (category: Category): Category[] => [category, ...category.children.flatMap(below)];
    this.#searchable ??= this.top
      .flatMap(below)
      .filter(({ choosable }) => choosable)
      .map((category) => {
        const name = wordsOf(category.path.at(-1) ?? "");
        const own = name + wordsOf(category.synonyms.join(" "));
        return { category, name, own, all: own + wordsOf(category.path.join(" ")) };
      });
    // Some scripts put no spaces between words.
    const starts = (wordsOf(query).match(/ \S+/g) ?? []).map((word) =>
      /^ [\p{sc=Latin}\d]/u.test(word) ? word : word.trim(),
    );
    const holds = (text: string): boolean => starts.every((start) => text.includes(start));
    const rank = ({ name, own }: { name: string; own: string }): number =>
      (holds(name) ? 0 : holds(own) ? 1000 : 2000) + name.length;
    const found = this.#searchable.filter(({ all }) => holds(all));
    return found.sort((a, b) => rank(a) - rank(b)).map(({ category }) => category);
  }
}

/** In lower case and with no accents, each word after a space. */
function wordsOf(text: string): string {
  const bare = text
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f'’]/g, "");
  return ` ${bare}`.replace(/[^\p{L}\p{M}\p{N}]+/gu, " ").trimEnd();
}

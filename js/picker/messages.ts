/** Everything that the picker says. `{words in braces}` are filled in. */
export const ENGLISH = {
  label: "Category",
  waiting: "Enter a title or add a photo to get suggestions.",
  loading: "Getting suggestions ready…",
  loadingPhoto: "Getting ready to read photos…",
  timeLeft: "About {seconds} s left",
  suggested: "Best suggestion: {path}",
  selected: "Selected for you: {path}",
  failed: "There are no suggestions just now. Search or browse instead.",
  rough: "These suggestions are rough, because loading did not finish.",
  noTree: "The categories could not be loaded.",
  retry: "Try again",
  all: "Search or browse all categories",
  search: "Search categories",
  found: "Categories found: {count}",
  back: "Back to {name}",
  top: "all categories",
  open: "Show subcategories",
  here: "All of {name}",
  clear: "Clear",
  required: "Choose a category.",
};

export type Messages = typeof ENGLISH;

export type Say = (key: keyof Messages, values?: Record<string, string | number>) => string;

export function saying(messages: () => Partial<Messages>): Say {
  return (key, values = {}) =>
    (messages()[key] ?? ENGLISH[key]).replace(/\{(\w+)\}/g, (whole, name: string) => String(values[name] ?? whole));
}

// The third tab: a whole catalogue, classified, reviewed and downloaded.

import type { Classifier } from "aislewise";
import { type Catalogue, type Columns, type Outcome, readCatalogue } from "aislewise/catalogue";
import { type Listener, reloadAtBest } from "../categories.js";
import { byId, download, say, showingErrors, showProgress } from "../dom.js";
import { askForCategory, lendToDialog } from "./dialog.js";
import { type Row, showRows } from "./rows.js";

const isPhoto = ({ type }: File): boolean => type.startsWith("image/");

export function startCatalogue(): Listener {
  let classifier: Classifier | undefined;
  let files: File[] = [];
  let catalogue: Catalogue | undefined;
  let rows: Row[] = [];
  let working = new AbortController();

  const restart = (): AbortSignal => {
    working.abort();
    return (working = new AbortController()).signal;
  };
  const classify = async (signal: AbortSignal): Promise<void> => {
    if (!classifier || !catalogue) return;
    const open = rows.filter(({ chosen }) => !chosen);
    const listings = open.map(({ listing }) => listing);
    const answers = await classifier
      .suggestAll(listings, {
        signal,
        onProgress: (progress) => signal.aborted || showProgress("bulk-progress", progress),
      })
      .finally(() => showProgress("bulk-progress"));
    open.forEach((row, at) => (row.answer = answers[at]));
    const doubts = await catalogue.doubts(await classifier.taxonomy(), outcomes());
    signal.throwIfAborted();
    rows.forEach((row, at) => (row.doubt = doubts[at]));
    show();
  };
  const outcomes = (): Outcome[] =>
    rows.map(({ chosen, answer }) => chosen?.id ?? answer ?? new Error("it was not classified"));
  const show = (): void => showRows(rows, catalogue?.description ?? "", review);
  const review = async (row: Row, kept?: Row["chosen"]): Promise<void> => {
    const chosen = kept ?? (await askForCategory(row));
    if (!chosen) return;
    row.chosen = chosen;
    show();
    // Rows like it follow. A row with nothing to read has nothing to teach.
    if (row.answer instanceof Error) return;
    await showingErrors("bulk-error", async () => {
      await classifier?.learn(row.listing, chosen.id);
      await classify(restart());
    });
  };
  const open = async (columns: Columns = {}): Promise<void> => {
    const signal = restart();
    const file = files.find((file) => !isPhoto(file)) ?? files[0];
    catalogue?.dispose();
    [catalogue, rows, byId("results").hidden] = [undefined, [], true];
    byId("catalogue-name").textContent = file.name;
    say("written", "");
    byId("columns").hidden = await showingErrors("bulk-error", async () => {
      // Google takes a supplemental feed with tabs.
      const read = await readCatalogue(file, {
        columns,
        extension: /\.xml(\.gz)?$/i.test(file.name) ? "tsv" : undefined,
      });
      if (signal.aborted) return read.dispose();
      catalogue = read;
      const photos = new Map(files.filter(isPhoto).map((photo) => [photo.name, photo]));
      const photoAt = (path: string | null): File | undefined => photos.get(path?.replace(/.*[/\\]|\?.*/g, "") ?? "");
      rows = read.listings.map(({ row, title, photo }) => ({ number: row, listing: { title, photo: photoAt(photo) } }));
      const titles = read.listings.flatMap(({ title }) => title ?? []);
      const needsBest = classifier?.quality === "compact" && (await classifier.qualityFor(titles)) === "best";
      if (!(needsBest && reloadAtBest())) await classify(signal);
    });
  };
  const write = async (fill?: string): Promise<void> => {
    if (!classifier || !catalogue) return;
    const { file, review, summary } = await catalogue.write(await classifier.taxonomy(), outcomes(), { fill });
    [file, review].forEach((file) => file && download(file));
    say("written", summary);
  };

  onFiles((dropped) => {
    files = dropped;
    void open();
  });
  byId("export").onclick = () =>
    showingErrors("bulk-error", async () => classifier && download(await classifier.exportCorrections()));
  onSubmit("columns", (data) => void open({ title: data.get("title") as string }));
  onSubmit("download", (data) => void showingErrors("bulk-error", () => write(data.get("column") as string)));
  byId("with-suggestions").onclick = () => showingErrors("bulk-error", write);
  return {
    onClassifier(next) {
      classifier = next;
      lendToDialog(next);
      rows = rows.map(({ number, listing }) => ({ number, listing }));
      byId("results").hidden = true;
      if (catalogue) void showingErrors("bulk-error", () => classify(restart()));
    },
  };
}

function onSubmit(id: string, take: (data: FormData) => void): void {
  byId<HTMLFormElement>(id).addEventListener("submit", (event) => {
    event.preventDefault();
    take(new FormData(byId<HTMLFormElement>(id)));
  });
}

function onFiles(take: (files: File[]) => void): void {
  const input = byId<HTMLInputElement>("catalogue-file");
  input.addEventListener("change", () => {
    if (input.files?.length) take([...input.files]);
    input.value = "";
  });
  for (const type of ["dragover", "drop"] as const) {
    addEventListener(type, (event) => {
      if (byId("bulk").hidden || !event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.dataTransfer.files.length > 0) take([...event.dataTransfer.files]);
    });
  }
}

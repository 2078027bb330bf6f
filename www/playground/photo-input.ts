import { byId } from "../dom.js";

/** Calls `onChange` when a photo is picked, dropped, pasted or removed. */
export function watchPhoto(onChange: (photo: File | undefined) => void): void {
  const picker = byId<HTMLInputElement>("photo");
  const preview = byId<HTMLImageElement>("preview");
  const invitation = [...byId("photo-name").childNodes];

  const set = (photo: File | undefined): void => {
    URL.revokeObjectURL(preview.src);
    preview.hidden = true;
    if (photo) preview.src = URL.createObjectURL(photo);
    byId("photo-name").replaceChildren(...(photo ? [photo.name] : invitation));
    byId("remove-photo").hidden = !photo;
    onChange(photo);
  };
  const take = (event: Event, files: FileList | null | undefined): void => {
    if (!files?.length || byId("playground").hidden) return;
    event.preventDefault();
    set(files[0]);
  };

  preview.addEventListener("load", () => (preview.hidden = false));
  picker.addEventListener("change", (event) => {
    take(event, picker.files);
    picker.value = "";
  });
  byId("remove-photo").addEventListener("click", () => set(undefined));
  addEventListener("paste", (event) => {
    // A spreadsheet's cell is copied as text and as a picture of it.
    const isText = event.target === byId("title") && event.clipboardData?.types.includes("text/plain");
    if (!isText) take(event, event.clipboardData?.files);
  });
  addEventListener("drop", (event) => take(event, event.dataTransfer?.files));
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files") || byId("playground").hidden) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
    });
  }
}

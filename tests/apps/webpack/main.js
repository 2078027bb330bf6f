import "aislewise/picker";

document.body.insertAdjacentHTML(
  "beforeend",
  `<form>
    <input name="title" aria-label="Title" /><input name="photo" type="file" aria-label="Photo" />
    <aislewise-picker title-input="title" photo-input="photo"></aislewise-picker>
  </form>`,
);

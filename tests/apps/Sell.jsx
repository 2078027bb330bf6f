/** @jsxRuntime automatic */
import "aislewise/picker";
import { useState } from "react";

/** A form that controls the picker's value, and mounts its title input again on request. */
export default function Sell() {
  const [category, setCategory] = useState("");
  const [mounts, setMounts] = useState(0);
  return (
    <form>
      <input key={mounts} name="title" aria-label="Title" />
      <input name="photo" type="file" aria-label="Photo" />
      <aislewise-picker
        name="category"
        title-input="title"
        photo-input="photo"
        value={category}
        onChange={(event) => setCategory(event.target.value)}
      />
      <output>{category}</output>
      <button type="button" onClick={() => setMounts(mounts + 1)}>
        Mount again
      </button>
      <button type="button" onClick={() => setCategory("dog-beds")}>
        Set
      </button>
    </form>
  );
}

import { type Answer, load } from "aislewise";
import { readCatalogue } from "aislewise/catalogue";
import "aislewise/picker";

export async function uses(input: HTMLInputElement, file: File): Promise<Answer> {
  const classifier = await load({ model: await (await load()).save() });
  await (await readCatalogue(file)).write(await classifier.taxonomy(), []);
  document.querySelector("aislewise-picker")?.reportValidity();
  return classifier.suggest({ title: input.value, photo: input.files });
}

export const field = <aislewise-picker required title-input="title" onChange={({ target }) => target.path.length} />;
// @ts-expect-error There is no such quality.
export const wrong = <aislewise-picker quality="finest" />;

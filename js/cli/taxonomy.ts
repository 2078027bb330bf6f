import { describeTaxonomy } from "../catalogue.js";
import { openFile } from "./files.js";

/** Says what is read from the file. */
export async function openTaxonomy(path: string): Promise<File> {
  const file = await openFile(path);
  console.error(await describeTaxonomy(file));
  return file;
}

import { randomUUID } from "node:crypto";
import { openAsBlob } from "node:fs";
import { rename, rm, stat, writeFile } from "node:fs/promises";
import { describe } from "../errors.js";

/** A file that is read only when it is used. */
export async function openFile(path: string): Promise<File> {
  try {
    if (!(await stat(path)).isFile()) throw new Error("it is not a plain file");
    return new File([await openAsBlob(path)], path);
  } catch (thrown) {
    throw new Error(`cannot read ${path}: ${describe(thrown)}`);
  }
}

/** The file appears under its name only once it is whole. */
export async function writeWhole(path: string, bytes: Uint8Array): Promise<void> {
  const temporary = `${path}.${randomUUID()}.tmp`;
  try {
    const replaced = await stat(path).catch(() => undefined);
    if (replaced?.isFile() === false) throw new Error("it is not a plain file");
    await writeFile(temporary, bytes, { flush: true, mode: replaced?.mode });
    await rename(temporary, path);
  } catch (thrown) {
    await rm(temporary, { force: true });
    throw new Error(`cannot write ${path}: ${describe(thrown)}`);
  }
}

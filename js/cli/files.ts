import { randomBytes } from "node:crypto";
import { openAsBlob } from "node:fs";
import { readlink, realpath, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { writeFileSync } from "atomically";
import { AislewiseError, describe } from "../common/errors.js";

/** A file that is read only when it is used, and only while it stays as it was. */
export async function openFile(path: string): Promise<File> {
  try {
    if (!(await stat(path)).isFile()) throw new Error("it is not a plain file");
    return new File([await openAsBlob(path)], path);
  } catch (thrown) {
    throw new AislewiseError("io", `cannot read ${path}: ${describe(thrown)}`);
  }
}

/** Differs once a file has been written to. */
export async function stampOf(path: string): Promise<string | undefined> {
  const file = await stat(path).catch(() => undefined);
  return file && `${file.size} ${file.mtimeMs}`;
}

/** The file appears under its name only once it is whole. A symbolic link stays, and its target is written. */
export async function writeWhole(path: string, content: Blob): Promise<void> {
  try {
    const [target, bytes] = [await destination(path), new Uint8Array(await content.arrayBuffer())];
    if ((await stat(target).catch(() => undefined))?.isFile() === false) throw new Error("it is not a plain file");
    // Named as the native command line names its drafts, so that either clears away the other's.
    const tmpCreate = (): string => join(dirname(target), `.${basename(target)}.${randomBytes(3).toString("hex")}`);
    writeFileSync(target, bytes, { tmpCreate });
  } catch (thrown) {
    throw new AislewiseError("io", `cannot write ${path}: ${describe(thrown)}`);
  }
}

/** Fails if one of the outputs is one of the inputs, however either is spelled. */
export async function spareInputs(outputs: string[], inputs: string[]): Promise<void> {
  const replaced = await Promise.all(outputs.map(identityOf));
  if (!replaced.some(Boolean)) return;
  for (const input of inputs) {
    const identity = await identityOf(input);
    const output = identity && outputs[replaced.indexOf(identity)];
    if (output) throw new Error(`${output}: this command reads it, and would write over it; name another output`);
  }
}

/** Whether two outputs are one file, even if it is not there yet. */
export async function areSame(a: string, b: string): Promise<boolean> {
  const [first, second] = await Promise.all([a, b].map((path) => destination(path).catch(() => path)));
  return first === second;
}

/** The file that writing to `path` replaces or creates. */
async function destination(path: string): Promise<string> {
  return realpath(path).catch(async (thrown: NodeJS.ErrnoException) => {
    if (thrown.code !== "ENOENT") throw thrown;
    const [folder, target] = await Promise.all([realpath(dirname(path)), readlink(path).catch(() => undefined)]);
    return target === undefined ? join(folder, basename(path)) : destination(resolve(folder, target));
  });
}

async function identityOf(path: string): Promise<string | undefined> {
  const file = await stat(path, { bigint: true }).catch(() => undefined);
  return file && `${file.dev} ${file.ino}`;
}

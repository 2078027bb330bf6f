// Replaces the model in a folder, by the steps and for the reasons of `src/native/folder.rs`.

import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { MANIFEST } from "../generated.js";
import type { CpuThread } from "../pool/thread.js";
import { writeWhole } from "./files.js";

/** The files of the model in a folder. Fails if it has another kind of manifest, as a web app's `public` folder may. */
export async function filesInUse(folder: string, core: CpuThread): Promise<string[]> {
  const path = join(folder, MANIFEST);
  const json = await readFile(path).catch((thrown: NodeJS.ErrnoException) => {
    if (thrown.code !== "ENOENT") throw new Error(`cannot write to ${folder}: ${thrown.message}`);
  });
  if (!json) return [];
  const place = `this folder's manifest would be lost; choose another folder: ${path}`;
  const { parts } = await core.call((remote) => remote.parseManifest(json, place));
  return Object.values(parts).flatMap((files) => files.map(({ name }) => name));
}

/** Writes a model's files, of which the manifest is the last. */
export async function publish(folder: string, files: File[], core: CpuThread): Promise<void> {
  await mkdir(folder, { recursive: true });
  const unused = await unusedFiles(
    folder,
    [...(await filesInUse(folder, core)), ...files.map(({ name }) => name)],
    core,
  );
  do {
    for (const file of files) await writeWhole(join(folder, file.name), file);
    for (const name of unused.splice(0)) await rm(join(folder, name), { force: true }).catch(() => undefined);
  } while (!(await filesInUse(folder, core)).every((name) => existsSync(join(folder, name))));
}

/** Drafts, and the files of models that are not `kept`. */
async function unusedFiles(folder: string, kept: string[], core: CpuThread): Promise<string[]> {
  const unused = [];
  for (const name of (await readdir(folder)).filter((name) => !kept.includes(name))) {
    const bytes = name.endsWith(".bin") && (await readFile(join(folder, name)).catch(() => undefined));
    const isOurs = bytes && (await core.call((remote) => remote.contentName(bytes))) === name;
    if (isOurs || (await core.call((remote) => remote.isDraftName(name)))) unused.push(name);
  }
  return unused;
}

import { mkdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { platform } from "#platform";
import { load } from "../load.js";
import { type Manifest, MANIFEST } from "../model/parts.js";
import { settingOf } from "../options.js";
import { startCpuThread } from "../threads/thread.js";
import type { Quality } from "../types.js";
import { openFile, writeWhole } from "./files.js";
import { secondsSinceStart, showProgress, UsageError } from "./terminal.js";

export async function build(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({
    args,
    options: { output: { type: "string", short: "o" }, quality: { type: "string" } },
    allowPositionals: true,
  });
  const { output } = values;
  if (!output || positionals.length > 1) throw new UsageError("build takes one taxonomy, and -o DIR");
  const taxonomy = positionals.length > 0 ? await openFile(positionals[0]) : undefined;
  const earlier = await filesOfModelIn(output);

  const classifier = await load({ taxonomy, quality: values.quality as Quality, onProgress: showProgress });
  const files = await classifier.save();
  classifier.dispose();
  await mkdir(output, { recursive: true });
  // The manifest comes last, so a model that is already there stays whole until the new one is.
  for (const file of files) await writeWhole(join(output, file.name), new Uint8Array(await file.arrayBuffer()));
  for (const name of earlier) {
    if (!files.some((file) => file.name === name)) await rm(join(output, name), { force: true });
  }
  const megabytes = (files.reduce((sum, { size }) => sum + size, 0) / 1e6).toFixed(0);
  const cores = platform.workers("large_text");
  console.error(
    `Wrote a ${classifier.quality} model of ${megabytes} MB to ${output} in ${secondsSinceStart()}, with ${cores} cores`,
  );
}

/** Fails if the folder has a manifest that is not a model's, as a web app's `public` folder may. */
async function filesOfModelIn(folder: string): Promise<string[]> {
  const path = join(folder, MANIFEST);
  const json = await readFile(path).catch((thrown: NodeJS.ErrnoException) => {
    if (thrown.code !== "ENOENT") throw new Error(`cannot write to ${folder}: ${thrown.message}`);
  });
  if (!json) return [];
  const core = await startCpuThread(settingOf({}, new AbortController().signal));
  const place = `this folder's manifest would be lost; choose another folder: ${path}`;
  const { parts }: Manifest = await core.call((remote) => remote.parseManifest(json, place)).finally(() => core.stop());
  return Object.values(parts).flatMap((files) => files.map(({ name }) => name));
}

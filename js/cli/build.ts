import { parseArgs } from "node:util";
import { load } from "../api/load.js";
import { settingOf } from "../api/options.js";
import type { Quality } from "../generated.js";
import { startCpuThread } from "../pool/thread.js";
import { filesInUse, publish } from "./folder.js";
import { openTaxonomy } from "./taxonomy.js";
import { secondsSinceStart, showProgress, UsageError } from "./terminal.js";

export async function build(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({
    args,
    options: { output: { type: "string", short: "o" }, quality: { type: "string" } },
    allowPositionals: true,
  });
  const { output } = values;
  if (!output || positionals.length > 1) throw new UsageError("build takes one taxonomy, and -o DIR");
  const taxonomy = positionals.length > 0 ? await openTaxonomy(positionals[0]) : undefined;
  const core = await startCpuThread(settingOf({}, new AbortController().signal));
  // A folder that will be refused is refused before the work.
  await filesInUse(output, core);

  const classifier = await load({ taxonomy, quality: values.quality as Quality, onProgress: showProgress });
  const files = await classifier.save();
  classifier.dispose();
  await publish(output, files, core);
  core.stop();
  const megabytes = (files.reduce((sum, { size }) => sum + size, 0) / 1e6).toFixed(0);
  const cores = navigator.hardwareConcurrency;
  console.error(
    `Wrote a ${classifier.quality} model of ${megabytes} MB to ${output} in ${secondsSinceStart()}, with ${cores} cores`,
  );
}

#!/usr/bin/env node
// `npx aislewise`: the commands that need no Rust. Results go to files, and everything else to standard error.

import { describe } from "../common/errors.js";
import { build } from "./build.js";
import { classify } from "./classify.js";
import { UsageError } from "./terminal.js";

const USAGE = `Usage:
  aislewise build [TAXONOMY] -o DIR [--quality compact|best]
      Builds a model from a taxonomy's names: a static folder, ready to serve
  aislewise classify CATALOGUE -o FILE [--model DIR | --taxonomy FILE] [--quality compact|best]
      [--fill COLUMN] [--title-column NAME] [--photo-column NAME] [--category-column NAME]
      [--dialect NAME] [--path-separator TEXT] [--list-separator TEXT]
      [--corrections FILE] [--within CATEGORY] [--leaves-only]
      Adds a suggested category to each row of a catalogue

The native command line also has suggest, train, eval and taxonomy: see the README.`;

const commands: Record<string, ((args: string[]) => Promise<void>) | undefined> = { build, classify };
const [name = "", ...args] = process.argv.slice(2);

try {
  if ([name, ...args].some((arg) => ["-h", "--help"].includes(arg))) console.log(USAGE);
  else if (Object.hasOwn(commands, name)) await commands[name]?.(args);
  else throw new UsageError(name ? `there is no command "${name}" here` : "name a command");
} catch (thrown) {
  const isUsage =
    thrown instanceof UsageError || String((thrown as { code?: string }).code).startsWith("ERR_PARSE_ARGS");
  console.error(`error: ${describe(thrown)}${isUsage ? `\n\n${USAGE}` : ""}`);
  process.exit(isUsage ? 2 : 1);
}

import type { Progress } from "../common/types.js";

/** The arguments are wrong. */
export class UsageError extends Error {}

const DOING = { names: "Reading category names", listings: "Classifying" };
let doing = "";

/** One line that counts up in a terminal, and one for each task in a log. */
export function showProgress({ task, input, done, total, secondsLeft }: Progress): void {
  if (task === "download") return;
  const label = task === "names" ? `${DOING[task]} for ${input}s` : DOING[task];
  const left = secondsLeft ? `, ${Math.ceil(secondsLeft)} s left` : "";
  if (process.stderr.isTTY)
    process.stderr.write(`\r\x1b[K${done < total ? `${label}: ${done} of ${total}${left}` : ""}`);
  else if (label !== doing && done < total) console.error((doing = label));
}

export function secondsSinceStart(): string {
  return `${(performance.now() / 1000).toFixed(1)} s`;
}

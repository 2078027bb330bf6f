import type { Progress } from "./types.js";

export type Report = (done: number, total: number) => void;

/** How long a task runs before its pace is trusted. */
const SETTLING_MS = 500;

/** Reports one task's progress, with the time left at its pace so far. */
export function tracker(
  task: Progress["task"],
  input: Progress["input"],
  listener: (progress: Progress) => void,
): Report {
  let start: { time: number; done: number } | undefined;
  return (done, total) => {
    start ??= { time: performance.now(), done };
    const elapsed = performance.now() - start.time;
    const hasPace = elapsed > SETTLING_MS && done > start.done;
    const secondsLeft = hasPace ? ((total - done) / (done - start.done)) * (elapsed / 1000) : null;
    listener({ task, input, done, total, secondsLeft: done === total ? 0 : secondsLeft });
  };
}

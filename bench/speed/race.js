// Runs in Node and in the page.

/**
 * @typedef {{ ms: number, first: number, right?: number }} Result A median, the first call, and the share of right answers.
 * @typedef {Record<string, Result>} Results
 */

/**
 * Gives each input to each runner in turn, so that all meet the same noise. A runner may return its own time.
 * @template Input
 * @param {Record<string, (input: Input) => Promise<string | undefined | { ms: number }>>} runners
 * @param {Input[]} inputs
 * @param {string[]} [labels] The right answers.
 * @returns {Promise<Results>}
 */
export async function race(runners, inputs, labels) {
  const lanes = Object.entries(runners).map(([name, run]) => ({
    name,
    run,
    right: 0,
    times: /** @type {number[]} */ ([]),
  }));
  for (const [at, input] of inputs.entries()) {
    for (const lane of lanes) {
      const start = performance.now();
      const answer = await lane.run(input);
      lane.times.push(typeof answer === "object" ? answer.ms : performance.now() - start);
      lane.right += Number(answer === labels?.[at]);
    }
  }
  const result = (/** @type {(typeof lanes)[0]} */ { times, right }) => ({
    ms: times.toSorted((a, b) => a - b)[times.length >> 1],
    first: times[0],
    right: labels && right / labels.length,
  });
  return Object.fromEntries(lanes.map((lane) => [lane.name, result(lane)]));
}

/**
 * @param {(string | undefined)[]} answers
 * @param {string[]} labels
 */
export function shareRight(answers, labels) {
  return answers.filter((answer, at) => answer === labels[at]).length / labels.length;
}

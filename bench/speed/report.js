// The races' results as a table's rows and as a chart.

/**
 * @typedef {import("./race.js").Result} Result
 * @typedef {{ work: string, against: string, ours: Result, peer: Result, minor?: boolean }} Line `minor` is not charted.
 */

const time = (/** @type {Result} */ { ms }) =>
  ms >= 1000 ? `${(ms / 1000).toFixed(1)} s` : `${ms.toFixed(ms < 20 ? 1 : 0)} ms`;

/** @param {Line} line */
export function line({ work, against, ours, peer }) {
  const right = [ours, peer].map(({ right }) => (right === undefined ? "" : `${(100 * right).toFixed(0)}%`));
  return `| ${[work, against, time(ours), time(peer), (peer.ms / ours.ms).toFixed(2), ...right].join(" | ")} |`;
}

/** @param {Line[]} all */
export function chart(all) {
  const lines = all.filter(({ minor }) => !minor);
  const [left, width, step, top] = [320, 330, 40, 56];
  const scale = width / Math.max(...lines.map(({ ours, peer }) => peer.ms / ours.ms));
  const bars = lines.map(({ work, against, ours, peer }, at) => {
    const [y, ratio] = [top + at * step, peer.ms / ours.ms];
    return `<text x="${left - 12}" y="${y + 10}" text-anchor="end">${work}</text>
<text x="${left - 12}" y="${y + 25}" text-anchor="end" font-size="11" fill="#5c6863">against ${against}</text>
<rect x="${left}" y="${y + 2}" width="${(ratio * scale).toFixed(1)}" height="22" rx="3" fill="#0b7a5b"/>
<text x="${(left + ratio * scale + 8).toFixed(1)}" y="${y + 18}"><tspan font-weight="700">${ratio.toFixed(1)}×</tspan><tspan fill="#5c6863" dx="8">${time(ours)}</tspan></text>`;
  });
  const [height, level] = [top + lines.length * step + 24, (left + scale).toFixed(1)];
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 770 ${height}" font-family="system-ui, sans-serif" font-size="13" fill="#1b2521">
<rect width="100%" height="100%" rx="12" fill="#fff"/>
<text x="20" y="30" font-size="16" font-weight="700">How many times as fast as the peer, on the same two cores</text>
${bars.join("\n")}
<path d="M${level} ${top - 6}V${height - 28}" stroke="#e09b1a" stroke-width="2" stroke-dasharray="4 3"/>
<text x="${level}" y="${height - 12}" text-anchor="middle" font-size="11" fill="#5c6863">the peer</text>
</svg>
`;
}

// Numbers and times for people. What was not measured is a dash, never 0.

/** @typedef {number | null | undefined} Measured */

export const UNKNOWN = '–';

/** @param {Measured} value */
export function number(value) {
  return value == null ? UNKNOWN : value.toLocaleString('en-US', { maximumFractionDigits: 2 });
}

/** @param {number} value @param {string} noun */
export function count(value, noun, plural = `${noun}s`) {
  return `${number(value)} ${value === 1 ? noun : plural}`;
}

/** @param {Measured} ms */
export function duration(ms) {
  if (ms == null) return UNKNOWN;
  const size = Math.abs(ms);
  if (size < 999.5) return `${ms.toFixed(size < 9.95 ? 1 : 0)} ms`;
  if (size < 60_000) return `${(ms / 1000).toFixed(size < 9995 ? 2 : 1)} s`;
  return size < 3_600_000 ? `${(ms / 60_000).toFixed(1)} min` : `${(ms / 3_600_000).toFixed(1)} h`;
}

/** @param {Measured} share From 0 to 1. Only all is 100%, and only none is 0%. */
export function percent(share) {
  if (share == null) return UNKNOWN;
  if (share > 0 && share < 0.005) return '<1%';
  return share >= 0.995 && share < 1 ? '>99%' : `${Math.round(share * 100)}%`;
}

/** @param {Measured} size */
export function bytes(size) {
  if (size == null) return UNKNOWN;
  if (size < 1000) return `${size} B`;
  return size < 1e6 ? `${(size / 1e3).toFixed(1)} kB` : `${(size / 1e6).toFixed(1)} MB`;
}

/** @param {string | Measured} time ISO 8601, or milliseconds since 1970. */
export function when(time) {
  if (time == null) return UNKNOWN;
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  /** @type {Intl.DateTimeFormatOptions} */
  const rest = today ? { second: '2-digit' } : { month: 'short', day: 'numeric' };
  return date.toLocaleString(undefined, { hour: '2-digit', minute: '2-digit', hourCycle: 'h23', ...rest });
}

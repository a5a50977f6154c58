// How the viewer words times, causes and the app's own text.

/** Marks that would reorder the text after them are spelled out, as in the terminal. @param {string} text */
export function literal(text) {
  return text.replace(/[\u202a-\u202e\u2066-\u2069]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16)}`);
}

/** As `replay --at` takes it. @param {number} at Microseconds. */
export function clock(at) {
  return `${(at / 1e6).toFixed(3)}s`;
}

/** @param {string} cause */
export function causeInWords(cause) {
  const told = { parent: 'only its parent rendered', state: 'its state changed', context: 'a context changed' };
  return Object.hasOwn(told, cause) ? told[/** @type {keyof told} */ (cause)] : `${literal(cause)} changed`;
}

/** The file and line, with no folder. @param {string} source */
export function shortSource(source) {
  return literal(source.replace(/^.*\//, '').replace(/(:\d+):\d+$/, '$1'));
}

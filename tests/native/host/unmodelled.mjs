import { writeSync } from 'node:fs';

/** Ends the process: an exception could be caught by the app, and the gap in the model would go unseen. */
export function unmodelled(name) {
  writeSync(2, `unmodelled: ${name}\n${new Error().stack.split('\n').slice(2, 8).join('\n')}\n`);
  process.exit(70);
}

// What JavaScript asks of any object, to learn what kind of thing it is.
const PROBES = /^(then|toJSON|\$\$typeof|_.*|default|prototype|displayName)$/;

/** A native object on which calling anything but `members` is fatal. */
export function strict(name, members) {
  return new Proxy(members, {
    get: (target, key) =>
      key in target || typeof key === 'symbol' || PROBES.test(key) ? target[key] : () => unmodelled(`${name}.${key}`),
  });
}

/** Methods that change nothing that the host can show. */
export const ignored = (...names) => Object.fromEntries(names.map((name) => [name, () => {}]));

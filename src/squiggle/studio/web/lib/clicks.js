// A click is lost if what it began on is drawn anew before its release.

const CLICKABLE = 'a, button, label, summary, .phone-boxes';

let underWay = Promise.resolve();

addEventListener('pointerdown', ({ target, button }) => {
  if (button !== 0 || !(target instanceof Element && target.closest(CLICKABLE))) return;
  underWay = new Promise((done) => {
    const ended = new AbortController();
    const end = () => {
      ended.abort();
      // The click follows the release in the same task.
      setTimeout(done);
    };
    for (const name of ['pointerup', 'pointercancel', 'blur']) addEventListener(name, end, { signal: ended.signal });
  });
});

/** Resolves when no click is half made. */
export function betweenClicks() {
  return underWay;
}

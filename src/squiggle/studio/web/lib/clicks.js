// A click is lost if what it began on is drawn anew before its release.

const CLICKABLE = 'a, button, label, summary, .phone-boxes';
const ENDINGS = ['pointerup', 'pointercancel', 'contextmenu', 'blur'];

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
    for (const name of ENDINGS) addEventListener(name, end, { signal: ended.signal });
  });
});

/** Resolves when no click is half made. */
export function betweenClicks() {
  return underWay;
}

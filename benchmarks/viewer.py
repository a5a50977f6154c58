"""The recording viewer on one run and on 100,000 events of real runs: opening, scrubbing and exporting.

python -m benchmarks.viewer [--events 100000]
"""

import argparse
import os
import sys
import time
from pathlib import Path
from statistics import median, quantiles

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from benchmarks.recordings import lengthen, record
from support.browsing import Chromium, Page, studio_of
from support.running import App, shop_copy

RUNS = 3
FRAMES = 200
# Resolves with the page's clock once the selector matches and a frame has been drawn with it.
SHOWN = """(selector => new Promise((done) => {
  const look = () => document.querySelector(selector)
    ? setTimeout(() => done(performance.now())) : requestAnimationFrame(look);
  look();
}))"""
FIRST_SCREEN = ".rec-viewer .rec-shape"
ALL_SCREENS = ".rec-viewer[data-read=whole]"
# Each frame lands far from the last, so the screen, the list and the tab are all drawn anew.
SWEEP = """(async (frames, zooming) => {
  const track = document.querySelector('.rec-track'), box = track.getBoundingClientRect(), taken = [];
  track.hasPointerCapture = () => true;
  for (let frame = 0; frame < frames; frame++) {
    const at = { clientX: box.left + box.width * ((frame * 0.618) % 1), clientY: box.bottom - 9 };
    let began;
    requestAnimationFrame(() => (began = performance.now()));
    const turn = { ...at, deltaY: frame % 20 < 10 ? -60 : 60 };
    track.dispatchEvent(zooming ? new WheelEvent('wheel', turn) : new PointerEvent('pointermove', at));
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    taken.push(performance.now() - began);
  }
  return taken;
})"""


def opening(page: Page, name: str) -> tuple[float, float]:
    """Milliseconds from following the link to the first screen, and to the last."""
    page.go("recording")
    page.text(".rec-list")
    return page.js(f"""(async () => {{
      const began = performance.now();
      location.hash = '#/recording?name={name}';
      return [await {SHOWN}('{FIRST_SCREEN}') - began, await {SHOWN}('{ALL_SCREENS}') - began];
    }})()""")


def sweep(page: Page, title: str, *, zooming: bool = False) -> None:
    taken = page.js(f"{SWEEP}({FRAMES}, {int(zooming)})")
    slow = quantiles(taken, n=20)[-1]
    print(f"  {title:28} a frame takes {median(taken):5.1f} ms, and 95% under {slow:5.1f} ms (target: 16)")


def measure(app: App, chromium: Chromium, link: str, name: str) -> None:
    with chromium.page(link) as page:
        page.text(".sidebar")
        first, last = map(median, zip(*(opening(page, name) for _ in range(RUNS)), strict=True))
        print(f"  {'Studio':28} opens in {first:,.0f} ms (target: 1,000), every screen by {last:,.0f} ms")
        for tab in ("State", "Events", "Step"):
            page.click("[role=tab]", tab)
            sweep(page, f"scrubbing, on the {tab} tab")
        sweep(page, "zooming", zooming=True)
    path, began = app.root / f"{name}.html", time.perf_counter()
    app.json("replay", name, "--html", path)
    written = time.perf_counter() - began
    with chromium.page(path.as_uri()) as page:
        opened = page.js(f"{SHOWN}('{FIRST_SCREEN}')")
    size = path.stat().st_size / 1e6
    print(f"  {'replay --html':28} writes {size:.2f} MB in {written:.2f} s, which opens in {opened:,.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=100_000, help="the length of the long recording")
    events = parser.parse_args().events
    print(f"At a load of {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    with shop_copy(traps=False) as app:
        for number in range(RUNS):
            record(app, f"cohort-{number}")
        app.cli("down")
        lengthen(app, events)
        with studio_of(app) as link, Chromium() as chromium:
            for name in ("cohort-0", f"long-{events}"):
                print(f"{app.json('replay', name, '--limit', '1')['events']:,} events")
                measure(app, chromium, link, name)


if __name__ == "__main__":
    main()

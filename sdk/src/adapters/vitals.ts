// Counts frames and samples memory, only while someone is recording.
import { nextFrame, now } from '../clock';
import { guarded } from '../guard';
import { emit } from '../link/outbox';
import { renderer } from '../renderer';
import { onConfigure, settings } from '../settings';

const FRAME_MS = 1000 / 60;
const REPORT_MS = 500;

let ticking = false;
let lastFrameAt = 0;
let lastReportAt = -Infinity;
let tally = { count: 0, dropped: 0, longestMs: 0 };

export function reportFrames(): void {
  if (!tally.count) return;
  emit({ type: 'frames', ...tally, longestMs: Math.round(tally.longestMs * 10) / 10 });
  tally = { count: 0, dropped: 0, longestMs: 0 };
}

function collections(): { gcRuns?: number; gcMs?: number } {
  const { HermesInternal } = globalThis as { HermesInternal?: { getInstrumentedStats?(): Partial<Record<string, number>> } };
  const { js_numGCs: gcRuns, js_gcTime: seconds } = HermesInternal?.getInstrumentedStats?.() ?? {};
  return gcRuns === undefined || seconds === undefined ? {} : { gcRuns, gcMs: seconds * 1000 };
}

const tick = guarded(() => {
  ticking = settings.watched;
  if (!ticking) return;
  nextFrame(tick);
  const time = now();
  const length = time - lastFrameAt;
  lastFrameAt = time;
  tally.count++;
  tally.dropped += Math.max(Math.round(length / FRAME_MS) - 1, 0);
  tally.longestMs = Math.max(tally.longestMs, length);
  if (time - lastReportAt < REPORT_MS) return;
  lastReportAt = time;
  reportFrames();
  const heapBytes = renderer.heapBytes();
  if (heapBytes !== undefined) emit({ type: 'memory', heapBytes, ...collections() });
});

export function watchVitals(): void {
  onConfigure(() => {
    if (ticking || !settings.watched) return;
    ticking = true;
    lastFrameAt = now();
    lastReportAt = -Infinity;
    tally = { count: 0, dropped: 0, longestMs: 0 };
    nextFrame(tick);
  });
}

// Answers Python's probes, and measures the whole screen once the app is at rest.
import { busy, whenRendered } from '../activity/busy';
import { hurry, motionOf } from '../activity/motion';
import { reportFrames } from '../adapters/vitals';
import { cancel, later, nextFrame } from '../clock';
import { emitPatch, entryById } from '../graph/nodes';
import { guarded } from '../guard';
import { emit, flush, post, stir, wantStir } from '../link/outbox';
import { renderer } from '../renderer';
import { settings } from '../settings';
import type { Box, Probe } from '../wire';
import { measure, measureScreen } from './measure';
import { Scene } from './scene';
import { scrollState } from './scrolling';

const REST_MS = 120;

let restTimer: ReturnType<typeof later> | undefined;

function consulted(hurried: readonly number[], work: () => void): void {
  if (!renderer.consult) return work();
  renderer.consult(hurried.flatMap((id) => entryById(id)?.view ?? []), guarded(work));
}

function measureIfStill(): void {
  if (renderer.animations().length) return postponeRest();
  const scene = new Scene();
  emit({ type: 'layout', viewport: scene.viewport, boxes: measureScreen(scene), whole: true });
}

const measureAtRest = guarded(() => {
  if (settings.watched) consulted([], measureIfStill);
});

/** The screen changed: measure it when it has stopped changing. */
export function postponeRest(): void {
  cancel(restTimer);
  if (settings.watched) restTimer = later(measureAtRest, REST_MS);
}

function answer(request: Probe): void {
  emitPatch();
  const scene = new Scene();
  const outside = renderer.animations();
  const asked = (request.nodes ?? []).map((node): Box => {
    const entry = entryById(node);
    if (!entry) return { node, unseen: 'gone' };
    const box = measure(entry, scene, request.touch ?? false);
    return box.unseen || !request.touch ? box : { ...box, motion: motionOf(entry, outside) };
  });
  if (request.hurry) hurry(asked.flatMap((box) => [box.node, box.by, box.blocker]).map((id) => entryById(id ?? -1)));
  const boxes = request.whole ? [...measureScreen(scene), ...asked] : asked;
  if (boxes.length || request.whole) emit({ type: 'layout', viewport: scene.viewport, boxes, whole: request.whole });
  const list = entryById(request.scroller ?? -1);
  reportFrames();
  post({ type: 'probed', id: request.id, busy: busy(outside), scroll: list && scrollState(list, scene), native: renderer.nativeUi?.() });
  flush();
  wantStir();
  if (outside.length) nextFrame(stir);
}

export function probe(request: Probe): void {
  if (request.hurry) renderer.hurry(settings.transitionMs);
  const hurried = (request.hurry && request.nodes) || [];
  const whenReady = () => whenRendered(guarded(() => consulted(hurried, () => answer(request))));
  // A task after the frame, so that the app's own frame callbacks have run.
  if (request.frame) nextFrame(() => renderer.nextTask(whenReady));
  else whenReady();
}

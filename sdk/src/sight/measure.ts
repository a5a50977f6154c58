// Measures what a person could see of a node, and where a finger would reach it.
import { openAlert } from '../adapters/alerts';
import { closest, type Entry, entryAround, root } from '../graph/nodes';
import { renderer } from '../renderer';
import type { Box, Point, Rect } from '../wire';
import { area, intersect, isEmpty, overlaps, pointIn, rounded, subtract } from './rects';
import { contains, type Scene } from './scene';

const FAINTEST = 0.01;
const TRIED_POINTS = [0.5, 0.15, 0.85].flatMap((down) => [0.5, 0.15, 0.85, 0.02, 0.98].map((across) => [across, down] as const));

const isControl = ({ facts }: Entry): boolean => Boolean(facts.pressable || facts.input);

/** Whether a touch that lands on `hit` counts as a touch on `target`. */
export function reaches(target: Entry, hit: object | null): boolean {
  if (!hit || !target.view) return false;
  if (contains(target.view, hit)) return true;
  // A label that lets touches through to its own control.
  const control = closest(target, isControl);
  return control !== undefined && control !== target && contains(hit, target.view) && contains(control.view!, hit);
}

function touchPoint(target: Entry, pieces: Rect[]): Pick<Box, 'point' | 'blocker'> {
  const largest = pieces.reduce((best, piece) => (area(piece) > area(best) ? piece : best));
  // A row whose middle holds a button of its own is tapped beside that button, and a list is moved beside an inner list.
  const { scrolls, pressable } = target.facts;
  const rival = scrolls ? (each: Entry) => each.facts.scrolls === scrolls : pressable && isControl;
  let onInnerControl: Point | undefined;
  for (const [across, down] of TRIED_POINTS) {
    const point = pointIn(largest, across, down);
    const hit = renderer.hitTest(point);
    if (!reaches(target, hit)) continue;
    if (!rival || closest(entryAround(hit), rival) === target) return { point };
    onInnerControl ??= point;
  }
  if (onInnerControl) return { point: onInnerControl };
  return { blocker: entryAround(renderer.hitTest(pointIn(largest, 0.5, 0.5)))?.id };
}

/** An alert has no view to measure, so its parts stand in a column in the middle of the screen. */
function alertBox(entry: Entry, scene: Scene): Box {
  const alert = openAlert()!;
  const [x, y] = pointIn(scene.screen, 0.5, 0.35);
  const row = alert.children.indexOf(entry);
  const rect: Rect = [x - 135, y + 44 * Math.max(row, 0), 270, row < 0 ? 44 * alert.children.length : 44];
  return { node: entry.id, rect, shown: rect, point: pointIn(rect, 0.5, 0.5) };
}

function clipperOf(view: object, rect: Rect, scene: Scene): object | null {
  let above = renderer.parent(view);
  while (above && overlaps(scene.clipInside(above, rect), rect)) above = renderer.parent(above);
  return above;
}

export function measure(entry: Entry, scene: Scene, touch: boolean): Box {
  const { view, id: node } = entry;
  if (!view) return alertBox(entry, scene);
  const { hiddenBy, opacity, clip } = scene.surroundings(view);
  const rect = rounded(scene.extent(view));
  const unseen = (why: Box['unseen'], by?: object | null): Box => ({ node, rect, unseen: why, by: entryAround(by ?? null)?.id });

  if (hiddenBy) return unseen('hidden', hiddenBy);
  if (opacity < FAINTEST) return unseen('transparent');
  if (isEmpty(rect)) return unseen('empty');
  if (openAlert()) return unseen('alert');
  if (scene.modal && !contains(scene.modal, view) && !contains(view, scene.modal)) return unseen('modal', scene.modal);
  if (!overlaps(rect, scene.screen)) return unseen('offscreen');
  const shown = rounded(intersect(intersect(rect, scene.screen), clip));
  if (isEmpty(shown)) return unseen('clipped', clipperOf(view, rect, scene));

  let pieces = scene.keyboard ? subtract(shown, scene.keyboard) : [shown];
  if (!pieces.length) return unseen('keyboard');
  for (const cover of scene.coversOf(view, shown)) {
    const left = pieces.flatMap((piece) => subtract(piece, cover.rect));
    if (!left.length) return unseen('covered', cover.view);
    pieces = left;
  }
  const partlyCovered = pieces[0] !== shown || undefined;
  return { node, rect, shown, partlyCovered, ...(touch && touchPoint(entry, pieces)) };
}

/** Every node that has a part in the viewport. */
export function measureScreen(scene: Scene): Box[] {
  const boxes: Box[] = [];
  const visit = (entry: Entry) => {
    if (entry.inactive) return;
    const { view } = entry;
    if (!view || overlaps(scene.rect(view), scene.screen) || isEmpty(scene.rect(view))) boxes.push(measure(entry, scene, false));
    entry.children.forEach(visit);
  };
  root.children.forEach(visit);
  return boxes;
}

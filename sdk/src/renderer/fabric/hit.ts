// Finds the view that a finger would reach.
import { Platform } from 'react-native';

import type { Point, Rect } from '../../wire';
import { manager } from './bridge';
import { look, modal, rect } from './geometry';
import { isNestedText } from './text';
import { children, lineage, type NativeView, topViews, viewOf } from './views';

/** UIKit passes over a view that is fainter than this. Android passes over none. */
const FAINTEST = 0.01;

const holds = ([left, top, width, height]: Rect, [x, y]: Point): boolean => x >= left && x < left + width && y >= top && y < top + height;

function isPassedOver(view: NativeView): boolean {
  const { hidden, opacity } = look(view);
  return hidden || (Platform.OS === 'ios' && opacity < FAINTEST);
}

function nestedTextAt(view: NativeView, point: Point): NativeView {
  const inner = view.type.endsWith('Text') && view.children.find((child) => isNestedText(child) && holds(rect(child), point));
  return inner ? nestedTextAt(inner, point) : view;
}

function search(view: NativeView, point: Point): NativeView | null {
  const pointerEvents = view.style.pointerEvents ?? view.props.pointerEvents;
  if (pointerEvents === 'none' || isNestedText(view) || isPassedOver(view)) return null;
  const inside = holds(rect(view), point);
  if (!inside && look(view).clipsY) return null;
  if (pointerEvents !== 'box-only') {
    const painted = children(view).map((child, place) => ({ child, place, z: look(child).zIndex }));
    for (const { child } of painted.sort((one, other) => other.z - one.z || other.place - one.place)) {
      const found = search(child, point);
      if (found) return found;
    }
  }
  return inside && pointerEvents !== 'box-none' ? view : null;
}

/** Fabric's own search is far quicker than ours, but it also finds what is transparent or put away. */
function searchTop(top: NativeView, point: Point): NativeView | null {
  const [left, above] = rect(top);
  let found = null as NativeView | null;
  manager.findNodeAtPoint(top.node!, point[0] - left, point[1] - above, (fiber) => (found = fiber ? viewOf(fiber) : null));
  const trusted = found && !lineage(found).some((view) => isPassedOver(view) || (view.isLayer && view !== top.owner));
  return trusted ? found : search(top, point);
}

export function hitTest(point: Point): NativeView | null {
  const layer = modal();
  for (const top of (layer ? children(layer) : topViews()).reverse()) {
    const found = searchTop(top, point);
    if (found) return nestedTextAt(found, point);
  }
  return layer;
}

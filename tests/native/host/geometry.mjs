// Where views are: as the shadow tree tells JavaScript, and as they are on the screen.
import { contains } from './phones.mjs';

const NOWHERE = { x: 0, y: 0, width: 0, height: 0 };
const IDENTITY = [1, 0, 0, 1, 0, 0];

const radians = (angle) => (String(angle).endsWith('deg') ? (parseFloat(angle) * Math.PI) / 180 : parseFloat(angle));
const length = (value, whole) => (typeof value === 'string' ? (parseFloat(value) * whole) / 100 : value);

function matrixOf(step, { width, height }) {
  const [[kind, value]] = Object.entries(step);
  const [cos, sin] = [Math.cos, Math.sin].map((ratio) => ratio(radians(value)));
  const matrices = {
    translateX: [1, 0, 0, 1, length(value, width), 0],
    translateY: [1, 0, 0, 1, 0, length(value, height)],
    scale: [value, 0, 0, value, 0, 0],
    scaleX: [value, 0, 0, 1, 0, 0],
    scaleY: [1, 0, 0, value, 0, 0],
    rotate: [cos, sin, -sin, cos, 0, 0],
    rotateZ: [cos, sin, -sin, cos, 0, 0],
  };
  return matrices[kind] ?? IDENTITY;
}

/** The bounds of `rect` once `frame` is transformed about its centre. */
function transformed(rect, frame, transform) {
  if (!transform?.length) return rect;
  const centre = { x: frame.x + frame.width / 2, y: frame.y + frame.height / 2 };
  let corners = [0, 1, 2, 3].map((at) => [
    rect.x + (at & 1) * rect.width - centre.x,
    rect.y + (at >> 1) * rect.height - centre.y,
  ]);
  for (const step of transform.toReversed()) {
    const [a, b, c, d, e, f] = matrixOf(step, frame);
    corners = corners.map(([x, y]) => [a * x + c * y + e, b * x + d * y + f]);
  }
  const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x: x + centre.x, y: y + centre.y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

function climb(view, transformOf, scrolls, originOf) {
  if (!view.mounted || !view.yoga) return NOWHERE;
  let rect = { ...NOWHERE, width: view.frame.width, height: view.frame.height };
  for (let at = view; at; at = at.parent) {
    if (at.props.display === 'none') return NOWHERE;
    if (at !== view && scrolls) {
      rect.x -= at.offset.x;
      rect.y -= at.offset.y;
    }
    const origin = originOf(at);
    rect.x += (origin ?? at.frame).x;
    rect.y += (origin ?? at.frame).y;
    if (origin) break;
    rect = transformed(rect, at.frame, transformOf(at));
  }
  return rect;
}

/** It stops at a modal, and knows nothing of the native driver. Nested text has no rect. */
export function shadowRect(view, { transforms = true } = {}) {
  const originOf = (at) => (at !== view && at.behaviour.origin ? NOWHERE : null);
  return climb(view, (at) => transforms && at.props.transform, transforms, originOf);
}

export const painted = (view, prop) => view.driven[prop] ?? view.props[prop];

export const screenRect = (view) =>
  climb(view, (at) => painted(at, 'transform'), true, (at) => at.behaviour.origin?.(at));

export const topmostFirst = (views) =>
  views.toSorted((a, b) => (a.props.zIndex ?? 0) - (b.props.zIndex ?? 0)).reverse();

export const clips = (view) => ['hidden', 'scroll'].includes(view.props.overflow);

/** The shadow tree's hit test, from a point in the coordinates of `top`'s parent. It ignores opacity and modals. */
export function findNodeAtPoint(top, point) {
  const search = (view, { x, y }) => {
    const { pointerEvents, display, transform } = view.props;
    if (!view.yoga || pointerEvents === 'none' || display === 'none') return null;
    const frame = transformed(view.frame, view.frame, transform);
    const inside = contains(frame, { x, y });
    if (inside ? pointerEvents === 'box-only' : clips(view)) return inside ? view : null;
    const flips = (axis) => transform?.some((step) => step[axis] < 0 || step.scale < 0);
    const inner = {
      x: (flips('scaleX') ? frame.x + frame.width - x : x - frame.x) + view.offset.x,
      y: (flips('scaleY') ? frame.y + frame.height - y : y - frame.y) + view.offset.y,
    };
    for (const child of topmostFirst(view.children)) {
      const found = search(child, inner);
      if (found) return found;
    }
    return inside && pointerEvents !== 'box-none' ? view : null;
  };
  return search(top, point);
}

// Scroll views: where they stand, and moving them.
import { TurboModuleRegistry } from 'react-native';

import type { Props } from '../../graph/fiber';
import type { Point } from '../../wire';
import type { Scroller } from '../types';
import { command } from './bridge';
import { measured } from './geometry';
import type { NativeView, ShadowNode } from './views';
import { nextEvent } from './waiting';

const SCROLL_LIMIT_MS = 500;

interface NativeDom {
  getScrollPosition(node: ShadowNode): Point;
}

/** An inverted list is a mirrored one. */
function mirrored({ style }: NativeView): [boolean, boolean] {
  const steps = (Array.isArray(style.transform) ? style.transform : []) as Props[];
  const flips = (axis: string) => steps.some((step) => Number(step[axis] ?? step.scale) < 0);
  return [flips('scaleX'), flips('scaleY')];
}

function position(view: NativeView): { offset: Point; content: Point; range: Point } {
  const [, , width, height] = measured(view, false);
  // A refresh control comes before the content.
  const inner = view.children[view.children.length - 1];
  const [, , across, down] = inner ? measured(inner, false) : [0, 0, 0, 0];
  const content: Point = [Math.max(across, width), Math.max(down, height)];
  const offset = TurboModuleRegistry.get<NativeDom>('NativeDOMCxx')!.getScrollPosition(view.node!);
  return { offset, content, range: [content[0] - width, content[1] - height] };
}

export function scroller(view: NativeView): Scroller {
  const { offset, content, range } = position(view);
  const flipped = mirrored(view);
  return {
    offset: offset.map((along, axis) => (flipped[axis] ? range[axis] - along : along)) as Point,
    content,
    locked: view.props.scrollEnabled === false,
    inverted: flipped[0] || flipped[1],
  };
}

export async function scrollBy(view: NativeView, by: Point): Promise<void> {
  const { offset, range } = position(view);
  const flipped = mirrored(view);
  // Insets let a list rest outside its range, and moving towards that edge must not pull it back.
  const to = offset.map((from, axis) => {
    const wanted = from + (flipped[axis] ? -by[axis] : by[axis]);
    return Math.max(Math.min(0, from), Math.min(Math.max(range[axis], from), wanted));
  });
  if (to.every((along, axis) => Math.abs(along - offset[axis]) < 0.5)) return;
  command(view, 'scrollTo', to[0], to[1], false);
  await nextEvent(view, 'topScroll', SCROLL_LIMIT_MS);
}

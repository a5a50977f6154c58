// One moment's geometry. Each view is asked at most once, however many nodes are measured.
import { renderer } from '../renderer';
import type { Look } from '../renderer/types';
import type { Rect } from '../wire';
import { intersect, isEmpty, overlaps, union } from './rects';

/** What a view's ancestors leave of it. */
export interface Surroundings {
  hiddenBy?: object;
  opacity: number;
  clip: Rect;
}

export interface Cover {
  view: object;
  rect: Rect;
}

const FAR = 1e7;
const UNCLIPPED: Rect = [-FAR, -FAR, 2 * FAR, 2 * FAR];
/** Among this many siblings, which is a list, rows are taken not to reach out of their own rects. */
const LIST_LENGTH = 16;

function memo<Value>(compute: (view: object) => Value): (view: object) => Value {
  const known = new Map<object, Value>();
  return (view) => {
    let value = known.get(view);
    if (value === undefined) known.set(view, (value = compute(view)));
    return value;
  };
}

export function contains(outer: object, view: object | null): boolean {
  while (view && view !== outer) view = renderer.parent(view);
  return view !== null;
}

export class Scene {
  readonly viewport = renderer.viewport();
  readonly screen: Rect = [0, 0, ...this.viewport];
  readonly modal = renderer.modal();
  readonly keyboard = renderer.keyboard();
  readonly rect = memo<Rect>((view) => renderer.rect(view));
  readonly look = memo<Look>((view) => renderer.look(view));
  private readonly zIndex = memo<number>((view) => this.look(view).zIndex);
  private readonly opaque = memo<boolean>((view) => this.look(view).opaque);
  readonly children = memo<object[]>((view) => Array.from(renderer.children(view)));

  readonly surroundings: (view: object) => Surroundings = memo((view) => {
    const parent = renderer.parent(view);
    const above: Surroundings = parent ? this.surroundings(parent) : { opacity: 1, clip: UNCLIPPED };
    const look = this.look(view);
    return {
      hiddenBy: above.hiddenBy ?? (look.hidden ? view : undefined),
      opacity: above.opacity * look.opacity,
      clip: parent && !look.detached ? this.clipInside(parent, above.clip) : UNCLIPPED,
    };
  });

  /** A wrapper with no size of its own stands for what it holds. */
  extent(view: object): Rect {
    const rect = this.rect(view);
    if (!isEmpty(rect) || this.look(view).clipsY || this.look(view).hidden) return rect;
    return this.children(view).reduce<Rect>((all, child) => union(all, this.extent(child)), rect);
  }

  clipInside(view: object, outer: Rect): Rect {
    const { clipsX, clipsY } = this.look(view);
    if (!clipsX && !clipsY) return outer;
    const [x, y, width, height] = this.rect(view);
    return intersect(outer, [clipsX ? x : -FAR, clipsY ? y : -FAR, clipsX ? width : 2 * FAR, clipsY ? height : 2 * FAR]);
  }

  /** The opaque views that are painted over `region` of `view`. */
  coversOf(view: object, region: Rect): Cover[] {
    const covers: Cover[] = [];
    for (let own = view, parent = renderer.parent(own); parent; own = parent, parent = renderer.parent(own)) {
      const siblings = this.children(parent);
      if (siblings.length === 1) continue;
      const ownPlace = siblings.indexOf(own);
      const ownZ = this.zIndex(own);
      siblings.forEach((sibling, place) => {
        if (sibling === own || !this.mayReach(sibling, region, siblings.length)) return;
        const zIndex = this.zIndex(sibling);
        if (zIndex > ownZ || (zIndex === ownZ && place > ownPlace)) this.collectOpaque(sibling, region, covers);
      });
    }
    return covers;
  }

  private mayReach(view: object, region: Rect, siblingCount: number): boolean {
    return siblingCount <= LIST_LENGTH || overlaps(this.rect(view), region) || isEmpty(this.rect(view));
  }

  private collectOpaque(view: object, region: Rect, covers: Cover[]): void {
    const children = this.children(view);
    const over = overlaps(this.rect(view), region);
    if (!over && !children.length) return;
    const look = this.look(view);
    if (look.hidden || look.opacity < 1 || (!over && look.clipsX && look.clipsY)) return;
    if (over && this.opaque(view)) covers.push({ view, rect: intersect(this.rect(view), this.surroundings(view).clip) });
    for (const child of children) if (this.mayReach(child, region, children.length)) this.collectOpaque(child, region, covers);
  }
}

// Checks that a target is still what Python decided on.
import { closest, type Entry, entryAround, entryById } from '../graph/nodes';
import { scrub } from '../privacy/secrets';
import { renderer } from '../renderer';
import { type Facts, Stale } from '../renderer/types';
import { reaches } from '../sight/measure';
import { Scene } from '../sight/scene';
import type { Aim } from '../wire';

const TOLERANCE = 0.5;

export function confirmAim({ node, matched = [], rect, point }: Aim): Entry {
  const target = entryById(node);
  if (!target || closest(target, (each) => each.inactive)) throw new Stale('it left the screen');
  for (const { node: id, field, value } of matched) {
    const fact = entryById(id)?.facts[field as keyof Facts];
    const current = typeof fact === 'string' ? scrub(fact) : fact;
    if (!entryById(id) || (current || undefined) !== (value || undefined)) throw new Stale(`its ${field} changed`);
  }
  if (!target.view) return target;
  if (rect && new Scene().extent(target.view).some((value, index) => Math.abs(value - rect[index]) > TOLERANCE)) {
    throw new Stale('it moved');
  }
  if (!point) return target;
  const hit = renderer.hitTest(point);
  if (!reaches(target, hit)) throw new Stale('something came over it');
  const control = closest(entryAround(hit), ({ facts }) => facts.pressable || facts.input);
  if (control?.facts.disabled && !target.facts.scrolls) throw new Stale('it is disabled');
  return target;
}

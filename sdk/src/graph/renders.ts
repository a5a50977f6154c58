// Counts one commit's renders by component, and says why each happened.
import type { Commit, Rendered } from '../wire';
import { type ContextUse, type Fiber, type Hook, isClass } from './fiber';
import { definitionOf, placeOf } from './sources';

const MOST_PROPS_NAMED = 4;

let tally = new Map<string, Rendered>();
const places = new Map<string, number>();

export function countRender(fiber: Fiber, previous: Fiber | null): void {
  const definition = definitionOf(fiber);
  if (!definition) return;
  const place = placeOf(fiber) ?? definition.source;
  if (place) places.set(place, (places.get(place) ?? 0) + 1);
  const key = definition.source ?? definition.name;
  let entry = tally.get(key);
  if (!entry) tally.set(key, (entry = { ...definition }));
  if (fiber.selfBaseDuration) entry.ms = Math.round(((entry.ms ?? 0) + fiber.selfBaseDuration) * 100) / 100;
  if (!previous) {
    entry.mounts = (entry.mounts ?? 0) + 1;
    return;
  }
  entry.updates = (entry.updates ?? 0) + 1;
  if (!definition.source) return;
  const causes = (entry.causes ??= {});
  for (const cause of causesOf(fiber, previous)) causes[cause] = (causes[cause] ?? 0) + 1;
}

export function takeRenders(): Commit | undefined {
  if (!tally.size) return undefined;
  const renders = [...tally.values()];
  const files: Record<string, number> = {};
  for (const [place, count] of places) {
    const file = place.slice(0, place.lastIndexOf(':', place.lastIndexOf(':') - 1));
    files[file] = (files[file] ?? 0) + count;
  }
  tally = new Map();
  places.clear();
  return { type: 'commit', renders, files };
}

function causesOf(fiber: Fiber, previous: Fiber): string[] {
  const [props, before] = [fiber.memoizedProps, previous.memoizedProps];
  const changed = props === before ? [] : Object.keys({ ...before, ...props }).filter((key) => !Object.is(props[key], before[key]));
  const causes = changed.slice(0, MOST_PROPS_NAMED).map((key) => `prop ${key}`);
  if (stateChanged(fiber, previous)) causes.push('state');
  if (contextChanged(fiber.dependencies?.firstContext, previous.dependencies?.firstContext)) causes.push('context');
  return causes.length ? causes : ['parent'];
}

function stateChanged(fiber: Fiber, previous: Fiber): boolean {
  if (isClass(fiber)) return fiber.memoizedState !== previous.memoizedState;
  let [hook, old] = [fiber.memoizedState as Hook | null, previous.memoizedState as Hook | null];
  for (; hook && old; hook = hook.next, old = old.next) {
    if (hook.queue && !Object.is(hook.memoizedState, old.memoizedState)) return true;
  }
  return false;
}

function contextChanged(use?: ContextUse | null, old?: ContextUse | null): boolean {
  for (; use && old; use = use.next, old = old.next) {
    if (!Object.is(use.memoizedValue, old.memoizedValue)) return true;
  }
  return false;
}

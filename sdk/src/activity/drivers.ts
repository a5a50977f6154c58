// Finds the Animated and Reanimated animations that feed the styles of a node and its ancestors.
import type { Entry } from '../graph/nodes';
import { type AnimatedNode, running, staysPut } from './animated';

export interface Driver {
  /** It is known to end. */
  finite: boolean;
  /** Move one of Reanimated's plain timings on by `limitMs`. */
  hurry?(limitMs: number): void;
}

interface ReanimatedAnimation {
  type?: string;
  startTime?: number;
  finished?: boolean;
  cancelled?: boolean;
}

interface StylePart {
  _isReanimatedSharedValue?: boolean;
  _animation?: ReanimatedAnimation | null;
  initial?: { updater?: { __closure?: object } };
}

const hurried = new WeakSet<object>();

function once(animation: object, work: () => void): void {
  if (!hurried.has(animation)) work();
  hurried.add(animation);
}

/** Make each `Animated.timing` of at most `limitMs` end on its next frame. */
export function hurryAnimated(limitMs: number): void {
  for (const { animation } of running.values()) {
    const { _startTime: start, _duration: duration } = animation;
    if (!start || !duration || duration > limitMs || animation._useNativeDriver) continue;
    once(animation, () => (animation._startTime = start - duration));
  }
}

/** Every Animated node that a running animation reaches, such as its interpolations. */
function animatedDrivers(): Map<object, Driver> {
  const drivers = new Map<object, Driver>();
  for (const { value, animation } of running.values()) {
    if (staysPut(animation)) continue;
    const reach = (node: AnimatedNode) => {
      if (drivers.has(node)) return;
      drivers.set(node, { finite: true });
      node.__getChildren?.().forEach(reach);
    };
    reach(value);
  }
  return drivers;
}

function reanimatedDriver(animation: ReanimatedAnimation): Driver {
  // Its length is private, so a longer one is only moved on by the limit.
  const hurry = (limitMs: number) => {
    if (animation.type === 'timing' && animation.startTime) once(animation, () => (animation.startTime! -= limitMs));
  };
  return { finite: !('reps' in animation || 'animationIndex' in animation || 'previousAnimation' in animation), hurry };
}

function collect(part: unknown, depth: number, animated: Map<object, Driver>, found: Driver[]): void {
  if (!part || typeof part !== 'object' || depth > 5) return;
  const driver = animated.get(part);
  const style = part as StylePart;
  if (driver) found.push(driver);
  else if (style._isReanimatedSharedValue) {
    const animation = style._animation;
    if (animation && !animation.finished && !animation.cancelled) found.push(reanimatedDriver(animation));
  } else if (style.initial?.updater) {
    const inputs = Object.values(style.initial.updater.__closure ?? {}) as (StylePart | null)[];
    for (const input of inputs) if (input?._isReanimatedSharedValue) collect(input, depth, animated, found);
  } else if (!('__getValue' in part)) {
    for (const inner of Object.values(part)) collect(inner, depth + 1, animated, found);
  }
}

export function driversOf(entry: Entry | undefined): Driver[] {
  const animated = animatedDrivers();
  const found: Driver[] = [];
  for (let fiber = entry?.fiber ?? null; fiber; fiber = fiber.return) collect(fiber.memoizedProps?.style, 0, animated, found);
  return found;
}

// Wraps the app's timers and animation frames.
import { type Cause, derive, finish, pending, rootCause, runAs, type Work } from './causes';

const LONGEST_COUNTED_MS = 1000;
const IMMINENT_MS = 1;

type Callback = (...args: unknown[]) => void;
type Schedule = (callback: Callback, delay?: number, ...args: unknown[]) => unknown;
type Timers = Record<'setTimeout' | 'setInterval' | 'requestAnimationFrame', Schedule> &
  Record<'clearTimeout' | 'clearInterval' | 'cancelAnimationFrame', (id: unknown) => void>;

const timeouts = new Map<unknown, Work>();
/** The animation frames that the app is waiting for. */
export const frames = new Map<unknown, Cause>();

function endTimeout(id: unknown): void {
  finish(timeouts.get(id));
  timeouts.delete(id);
}

export function watchTimers(onFrameDone: () => void): void {
  const scope = globalThis as unknown as Timers;
  const { setTimeout, setInterval, requestAnimationFrame, cancelAnimationFrame } = scope;

  scope.setTimeout = (callback, delay, ...args) => {
    if (typeof callback !== 'function') return setTimeout(callback, delay, ...args);
    const ms = Math.max(Number(delay) || 0, 0);
    const cause = derive(`${ms} ${Function.prototype.toString.call(callback).slice(0, 200)}`, callback);
    const id: unknown = setTimeout(() => {
      endTimeout(id);
      runAs(cause, () => callback(...args));
    }, delay);
    if (ms <= LONGEST_COUNTED_MS && !cause.looping) {
      const work: Work = { kind: 'timer', what: `${Math.round(ms)} ms`, imminent: ms <= IMMINENT_MS && cause.repeats < 4 };
      timeouts.set(id, work);
      pending.add(work);
    }
    return id;
  };

  scope.setInterval = (callback, delay, ...args) => {
    if (typeof callback !== 'function') return setInterval(callback, delay, ...args);
    const cause = rootCause(true);
    return setInterval(() => runAs(cause, () => callback(...args)), delay);
  };

  for (const name of ['clearTimeout', 'clearInterval'] as const) {
    const clear = scope[name];
    scope[name] = (id) => {
      endTimeout(id);
      clear(id);
    };
  }

  scope.requestAnimationFrame = (callback) => {
    const cause = derive('frame');
    const id: unknown = requestAnimationFrame((time) => {
      frames.delete(id);
      onFrameDone();
      runAs(cause, () => callback(time));
    });
    frames.set(id, cause);
    return id;
  };

  scope.cancelAnimationFrame = (id) => {
    if (frames.delete(id)) onFrameDone();
    cancelAnimationFrame(id);
  };
}

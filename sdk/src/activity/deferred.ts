// Follows work that the app has put off until it is idle, or until a new view has been laid out.
import { cancel, later, nextFrame } from '../clock';
import { renderer } from '../renderer';
import { derive, finish, pending, runAs, type Work } from './causes';

/** An app that is never idle is not waited for any longer than a timer would be. */
const LONGEST_IDLE_WAIT_MS = 1000;

export function watchDeferred(): void {
  if (typeof requestIdleCallback === 'function') watchIdleCallbacks();
  if (typeof ResizeObserver === 'function') watchFirstLayouts();
}

function watchIdleCallbacks(): void {
  const { requestIdleCallback, cancelIdleCallback } = globalThis;
  const awaited = new Map<number, () => void>();

  globalThis.requestIdleCallback = (callback, options) => {
    const cause = derive('idle', callback);
    const id = requestIdleCallback((deadline) => {
      awaited.get(id)?.();
      runAs(cause, () => callback(deadline));
    }, options);
    if (cause.looping) return id;
    const work: Work = { kind: 'timer', what: 'an idle callback' };
    const end = () => {
      awaited.delete(id);
      cancel(limit);
      finish(work);
    };
    const limit = later(end, LONGEST_IDLE_WAIT_MS);
    awaited.set(id, end);
    pending.add(work);
    return id;
  };

  globalThis.cancelIdleCallback = (id) => {
    awaited.get(id)?.();
    cancelIdleCallback(id);
  };
}

/** On the web, `onLayout` hears of a view only with the frame after it mounted. */
function watchFirstLayouts(): void {
  const { observe } = ResizeObserver.prototype;
  const work: Work = { kind: 'render', what: 'onLayout' };
  let newest = 0;
  ResizeObserver.prototype.observe = function (...args) {
    observe.apply(this, args);
    if (derive('layout').looping) return;
    const own = ++newest;
    pending.add(work);
    nextFrame(() => own === newest && renderer.nextTask(() => own === newest && finish(work)));
  };
}

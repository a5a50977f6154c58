// Hears what happens to the app outside React's commits.
import { LogBox } from 'react-native';

import { later, now } from '../../clock';
import { onConfigure, settings } from '../../settings';
import type { RendererEvents } from '../types';
import { onEvent } from './bridge';
import { rect, topOf } from './geometry';
import { SLOP } from './touch';
import { type NativeView, watchRoots } from './views';

type Events = RendererEvents<NativeView>;
type ErrorHandler = (error: unknown, ...rest: unknown[]) => void;

const LONG_PRESS_MS = 500;

const scope = globalThis as unknown as {
  ErrorUtils: { getGlobalHandler(): ErrorHandler; setGlobalHandler(handler: ErrorHandler): void };
  HermesInternal?: { enablePromiseRejectionTracker?(options: object): void };
};

export function watchTouches(events: Events): void {
  let down = { at: 0, x: 0, y: 0 };
  onEvent((view, type, payload) => {
    const { pageX: x, pageY: y } = payload as { pageX: number; pageY: number };
    if (type === 'topScroll') events.moved(view, false);
    else if (type === 'topScrollBeginDrag') events.interacted('scroll', view);
    else if (type === 'topTouchStart') down = { at: now(), x, y };
    else if (type === 'topTouchEnd' && Math.hypot(x - down.x, y - down.y) <= SLOP) {
      const [left, top] = topOf(view).isLayer ? rect(topOf(view)) : [0, 0];
      events.interacted(now() - down.at >= LONG_PRESS_MS ? 'longPress' : 'tap', view, [Math.round(x + left), Math.round(y + top)]);
    }
  });
}

export function watchErrors(events: Events): void {
  const also = (theirs: ErrorHandler): ErrorHandler =>
    function (this: unknown, error, ...rest) {
      events.crashed(error);
      theirs.call(this, error, ...rest);
    };
  scope.ErrorUtils.setGlobalHandler(also(scope.ErrorUtils.getGlobalHandler()));
  // An error in a render goes to React Native's own reporting, and never to the global handler.
  watchRoots((root) => {
    const handlers = root as unknown as { onUncaughtError: ErrorHandler };
    handlers.onUncaughtError = also(handlers.onUncaughtError);
  });
  const onUnhandled = (_id: number, error: unknown) => {
    events.crashed(error);
    if (__DEV__) console.error('Uncaught (in promise)', error);
  };
  // Hermes keeps one tracker. Expo sets its own as the entry file loads, and all that it does is log.
  later(() => scope.HermesInternal?.enablePromiseRejectionTracker?.({ allRejections: true, onUnhandled, onHandled() {} }), 0);
}

/** LogBox's toasts would cover the controls at the bottom of the screen. What they say is in the log. */
export function hideToastsInFlows(): void {
  const { ignoreAllLogs } = LogBox;
  let appIgnores = false;
  const apply = () => ignoreAllLogs.call(LogBox, appIgnores || settings.driven);
  LogBox.ignoreAllLogs = (value) => {
    appIgnores = value ?? true;
    apply();
  };
  onConfigure(apply);
}

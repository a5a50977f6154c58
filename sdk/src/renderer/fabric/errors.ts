// Hears the errors that nothing in the app caught.
import { later } from '../../clock';
import { settings } from '../../settings';
import { watchRoots } from './views';

type ErrorHandler = (error: unknown, ...rest: unknown[]) => void;

/** Hermes gives a TypeError this long to be handled, and any other rejection 2 s, by when a flow may have passed. */
const REJECTION_MS = 100;

const scope = globalThis as unknown as {
  ErrorUtils: { getGlobalHandler(): ErrorHandler; setGlobalHandler(handler: ErrorHandler): void };
  HermesInternal?: { enablePromiseRejectionTracker?(options: object): void };
  setTimeout(callback: () => void, ms: number): unknown;
};

function withShortTimers(onRejection: ErrorHandler): ErrorHandler {
  return (...args) => {
    const { setTimeout } = scope;
    if (settings.driven) scope.setTimeout = (callback, ms) => setTimeout(callback, Math.min(ms, REJECTION_MS));
    try {
      onRejection(...args);
    } finally {
      scope.setTimeout = setTimeout;
    }
  };
}

function trackRejections(crashed: (error: unknown) => void): void {
  const hooks = Promise as unknown as Record<string, unknown>;
  const before = { ...hooks };
  const onUnhandled = (_id: number, error: unknown) => {
    crashed(error);
    if (__DEV__) console.error('Uncaught (in promise)', error);
  };
  scope.HermesInternal?.enablePromiseRejectionTracker?.({ allRejections: true, onUnhandled, onHandled() {} });
  // The tracker hangs two hooks on Promise, under mangled names. The one for rejections takes a promise and an error.
  for (const [name, hook] of Object.entries(hooks)) {
    if (hook !== before[name] && typeof hook === 'function' && hook.length === 2) hooks[name] = withShortTimers(hook as ErrorHandler);
  }
}

export function watchErrors(crashed: (error: unknown) => void): void {
  const also = (theirs: ErrorHandler): ErrorHandler =>
    function (this: unknown, error, ...rest) {
      crashed(error);
      theirs.call(this, error, ...rest);
    };
  scope.ErrorUtils.setGlobalHandler(also(scope.ErrorUtils.getGlobalHandler()));
  // An error in a render goes to React Native's own reporting, and never to the global handler.
  watchRoots((root) => {
    const handlers = root as unknown as { onUncaughtError: ErrorHandler };
    handlers.onUncaughtError = also(handlers.onUncaughtError);
  });
  // Hermes keeps one tracker. Expo sets its own as the entry file loads, and all that it does is log.
  later(() => trackRejections(crashed), 0);
}

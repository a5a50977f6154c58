// React's development build gathers a stack for each element and a timeline entry for each render, for a
// person with DevTools open. In a browser that Squiggle drives there is none.

const OWNER_STACK_LIMIT = 1e4;

interface Hook {
  inject(internals: { currentDispatcherRef?: object }): number;
}

export function spareDevToolsWork(): void {
  const hook = (globalThis as { __REACT_DEVTOOLS_GLOBAL_HOOK__?: Hook }).__REACT_DEVTOOLS_GLOBAL_HOOK__!;
  const { inject } = hook;
  const { timeStamp } = console;
  // React looks for it once, while it loads.
  Object.assign(console, { timeStamp: undefined });
  hook.inject = function (internals) {
    console.timeStamp = timeStamp;
    const shared = internals.currentDispatcherRef;
    if (shared && 'recentlyCreatedOwnerStacks' in shared) {
      Object.defineProperty(shared, 'recentlyCreatedOwnerStacks', { get: () => OWNER_STACK_LIMIT, set() {} });
    }
    return inject.call(this, internals);
  };
}

// Finds navigation, stores and query clients in the fiber tree, by their shape.
import { type Fiber, type Hook, isClass, isComponent, isProvider } from '../graph/fiber';
import { definitionOf } from '../graph/sources';
import { isNavigation, watchNavigation } from './navigation';
import { isQueryClient, watchQueries } from './queries';
import { isStore, watchStore } from './stores';

export function discover(fiber: Fiber): void {
  try {
    if (isProvider(fiber)) inspectContext(fiber);
    else if (isComponent(fiber) && !isClass(fiber) && definitionOf(fiber)?.source) inspectHooks(fiber.memoizedState as Hook | null);
  } catch {
    // Some context values throw when they are read outside their provider.
  }
}

function inspectContext(provider: Fiber): void {
  const { value } = provider.memoizedProps;
  if (Object(value) !== value) return;
  const { store } = value as { store?: unknown };
  if (isNavigation(value)) watchNavigation(value);
  else if (isQueryClient(value)) watchQueries(value);
  else if (isStore(store) && 'dispatch' in store) watchStore(store, 'redux', provider);
  else if (isStore(value) && 'setState' in value) watchStore(value, 'zustand', provider);
}

/** Zustand's hook lists its store among the dependencies of a callback. */
function inspectHooks(first: Hook | null): void {
  for (let hook = first; hook; hook = hook.next) {
    const dependencies: unknown = Array.isArray(hook.memoizedState) && hook.memoizedState[1];
    const candidate: unknown = Array.isArray(dependencies) && dependencies[0];
    if (isStore(candidate) && 'setState' in candidate) watchStore(candidate, 'zustand');
  }
}

// What the Babel plugin tells us: where elements are written and where components are defined.
import { type Fiber, isComponent } from './fiber';

export interface Definition {
  name: string;
  source?: string;
}

interface Named {
  displayName?: string;
  name?: string;
  render?: Named;
  type?: Named;
}

// Keyed by props, which React hands on to the fiber, so the app's elements stay untouched.
const places = new WeakMap<object, string>();
const definitions = new WeakMap<object, Definition>();
let pluginRan = false;

export function at(element: { props?: object } | null, source: string): void {
  pluginRan = true;
  if (element?.props) places.set(element.props, source);
}

export function component(value: unknown, name: string, source: string): void {
  // A fiber's type may be the wrapper or what it wraps. An inner component keeps its own name.
  for (let each = value as Named | undefined; Object(each) === each; each = each!.type ?? each!.render) {
    if (!definitions.has(each!)) definitions.set(each!, { name, source });
  }
}

export function placeOf(fiber: Fiber): string | undefined {
  return places.get(fiber.memoizedProps);
}

/** A component that the app defines or writes in its JSX. Libraries' inner ones would only be noise. */
export function definitionOf(fiber: Fiber): Definition | undefined {
  if (!isComponent(fiber)) return undefined;
  const type = fiber.type as Named;
  const defined = definitions.get(type);
  if (defined || (pluginRan && !placeOf(fiber))) return defined;
  const name = type.displayName || type.name || type.render?.displayName || type.render?.name;
  return typeof name === 'string' && name ? { name } : undefined;
}

// Brings the graph up to date with a commit, visiting only the fibers that React touched.
import { discover } from '../adapters/discover';
import { emit } from '../link/outbox';
import { renderer } from '../renderer';
import { didRender, type Fiber, type FiberRoot, firstChild, hostsBelow, isComponent, isHost } from './fiber';
import { addHost, clearNodes, emitPatch, type Entry, entryOfView, redescribe, root, setChildren } from './nodes';
import { countRender, takeRenders } from './renders';

/** Each React root's topmost nodes. */
const tops = new Map<FiberRoot, Entry[]>();
let overlay: Entry[] = [];

export function resetGraph(): void {
  clearNodes();
  tops.clear();
  overlay = [];
}

/** Nodes that React did not make, which stand above all others. */
export function setOverlay(entries: Entry[]): void {
  overlay = entries;
  publish();
}

export function applyCommit(fiberRoot: FiberRoot): void {
  const { current } = fiberRoot;
  const previous = tops.has(fiberRoot) ? current.alternate : null;
  if (previous ? update(current, previous) : mount(current, [])) tops.set(fiberRoot, entriesBelow(current));
  if (!current.child) tops.delete(fiberRoot);
  publish();
  const commit = takeRenders();
  if (commit) emit(commit);
}

function publish(): void {
  setChildren(root, [...[...tops.values()].flat(), ...overlay]);
  emitPatch();
}

function entriesBelow(fiber: Fiber): Entry[] {
  const entries: Entry[] = [];
  for (const host of hostsBelow(fiber)) {
    const known = entryOfView(renderer.viewOf(host));
    // A fiber that React rendered twice before its first commit looks like an update.
    if (known) entries.push(known);
    else mount(host, entries);
  }
  return entries;
}

/** Adds a new subtree, and its topmost nodes to `siblings`. */
function mount(fiber: Fiber, siblings: Entry[]): true {
  const entry = isHost(fiber) ? addHost(fiber) : undefined;
  if (entry) siblings.push(entry);
  else {
    countRender(fiber, null);
    discover(fiber);
  }
  const below = entry ? [] : siblings;
  for (let child = firstChild(fiber); child; child = child.sibling) mount(child, below);
  if (entry) setChildren(entry, below);
  return true;
}

/** Returns whether the list of topmost nodes at this fiber may have changed. */
function update(fiber: Fiber, previous: Fiber): boolean {
  const [first, firstBefore] = [firstChild(fiber), firstChild(previous)];
  const propsChanged = fiber.memoizedProps !== previous.memoizedProps;
  if (isComponent(fiber)) {
    if (didRender(fiber)) countRender(fiber, previous);
  } else if (propsChanged) discover(fiber);
  const rearranged = first !== firstBefore && updateChildren(first, firstBefore);
  if (!isHost(fiber)) return rearranged;

  const entry = propsChanged || first !== firstBefore ? entryOfView(renderer.viewOf(fiber)) : undefined;
  if (!entry) return false;
  entry.fiber = fiber;
  if (rearranged) setChildren(entry, entriesBelow(fiber));
  if (propsChanged || rearranged || entry.facts.text !== undefined) redescribe(entry);
  return false;
}

function updateChildren(first: Fiber | null, firstBefore: Fiber | null): boolean {
  let rearranged = false;
  let expected = firstBefore;
  for (let child = first; child; child = child.sibling) {
    // Children that Suspense reveals have a past, but the graph dropped them when they were hidden.
    const previous = firstBefore && child.alternate;
    const changed = previous ? update(child, previous) : mount(child, []);
    if (changed || previous !== expected) rearranged = true;
    expected = expected?.sibling ?? null;
  }
  return rearranged || expected !== null;
}

// Text inputs. A change is made in the native view and then reported to React, as a key or a paste would be.
import { Keyboard, TextInput } from 'react-native';

import type { Fiber } from '../../graph/fiber';
import { Refused, type RendererEvents, Unreachable } from '../types';
import { command, onEvent, send } from './bridge';
import { textOf } from './text';
import { type NativeView, TEXT_INPUT, viewOfInstance } from './views';
import { nextEvent } from './waiting';

const NATIVE_LIMIT_MS = 2000;

/** An uncontrolled input's text is only in the native view. It lasts until React gives the view other text. */
const typed = new WeakMap<NativeView, { text: string; over: unknown }>();
const eventCounts = new WeakMap<NativeView, number>();
let nativeFocus: NativeView | null = null;
let changed: (view: NativeView) => void;

export const focused = (): NativeView | null => viewOfInstance(TextInput.State.currentlyFocusedInput());

export function valueOf(view: NativeView, fiber: Fiber = view.fiber): string {
  const props = fiber.memoizedProps;
  if (typeof props.value === 'string') return props.value;
  const given = props.text ?? textOf(fiber);
  const own = typed.get(view);
  return own && own.over === given ? own.text : String(given);
}

export function noteText(view: NativeView, text: string): void {
  typed.set(view, { text, over: view.props.text ?? textOf(view.fiber) });
  changed(view);
}

/** `clear()` goes straight to the native view. TextInput assigns it anew on each render. */
function watchClear(view: NativeView): void {
  const instance = view.instance as { clear?(): void } | undefined;
  if (!instance || Object.getOwnPropertyDescriptor(instance, 'clear')?.get) return;
  let { clear } = instance;
  const ours = () => {
    clear?.();
    noteText(view, '');
  };
  Object.defineProperty(instance, 'clear', { configurable: true, get: () => ours, set: (theirs: () => void) => (clear = theirs) });
}

export function watchInputs(events: RendererEvents<NativeView>): void {
  changed = events.changed;
  onEvent((view, type, payload) => {
    if (!TEXT_INPUT.test(view.type)) return;
    if (type === 'topChange') {
      eventCounts.set(view, payload.eventCount as number);
      noteText(view, payload.text as string);
      events.interacted('type', view);
    } else if (type === 'topSubmitEditing') events.interacted('key', view, undefined, 'Enter');
    else if (type === 'topFocus' || type === 'topBlur') {
      if (type === 'topFocus' || nativeFocus === view) nativeFocus = type === 'topFocus' ? view : null;
      watchClear(view);
      // TextInput notes the focus in its own handler, which has yet to run.
      queueMicrotask(() => changed(view));
    }
  });
}

const countOf = (view: NativeView): number => eventCounts.get(view) ?? 0;

async function whenFocused(view: NativeView): Promise<void> {
  if (nativeFocus !== view && !(await nextEvent(view, 'topFocus', NATIVE_LIMIT_MS))) throw new Refused('the input did not take the focus');
  if (!view.mounted) throw new Refused('the input went away as it took the focus');
}

export async function focus(view: NativeView, select: boolean): Promise<void> {
  if (nativeFocus !== view) command(view, 'focus');
  await whenFocused(view);
  const { length } = valueOf(view);
  command(view, 'setTextAndSelection', countOf(view), null, select ? 0 : length, length);
}

export async function blur(): Promise<void> {
  const view = focused();
  Keyboard.dismiss();
  if (view && view === nativeFocus && view.mounted) await nextEvent(view, 'topBlur', NATIVE_LIMIT_MS);
}

function change(view: NativeView, wanted: string): void {
  const { maxLength } = view.props;
  const text = typeof maxLength === 'number' ? wanted.slice(0, maxLength).replace(/[\ud800-\udbff]$/, '') : wanted;
  if (text === valueOf(view)) return;
  // The native view counts only its own changes, and ignores a command with any other count.
  const eventCount = countOf(view);
  command(view, 'setTextAndSelection', eventCount, text, text.length, text.length);
  send(view, 'topChange', { text, eventCount });
}

const keyDown = (view: NativeView, key: string): void => send(view, 'topKeyPress', { key, eventCount: countOf(view) });

export async function edit(view: NativeView, text: string, append: boolean, asKey: boolean): Promise<void> {
  await whenFocused(view);
  if (asKey) keyDown(view, text);
  change(view, (append ? valueOf(view) : '') + (view.props.multiline ? text : text.replace(/\r?\n/g, ' ')));
}

export async function pressKey(key: string): Promise<void> {
  const view = focused();
  if (!view) throw new Unreachable('no text input has the focus');
  if ([...key].length === 1) return edit(view, key, true, true);
  if (key !== 'Enter' && key !== 'Backspace') throw new Unreachable(`only the platform knows what ${key} does`);
  await whenFocused(view);
  const { submitBehavior } = view.props;
  if (key === 'Backspace' || submitBehavior === 'newline') {
    keyDown(view, key);
    return change(view, key === 'Enter' ? `${valueOf(view)}\n` : [...valueOf(view)].slice(0, -1).join(''));
  }
  send(view, 'topSubmitEditing', { text: valueOf(view) });
  // The app may have moved the focus on to its next input.
  if (submitBehavior === 'blurAndSubmit' && focused() === view) await blur();
}

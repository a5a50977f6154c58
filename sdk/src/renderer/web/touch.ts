// A touch as the browser would dispatch a mouse's, which is what real input through DevTools sends too.
import type { Point } from '../../wire';
import { hitTest } from './geometry';

/** The mouse's id. It is always active, so gesture libraries can capture it. */
const POINTER_ID = 1;
const FOCUSABLE = 'input, textarea, select, button, a[href], [tabindex]';
const GUARDED = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'dblclick'];

let pressed: Element | null = null;

function fire(target: Element, type: string, [clientX, clientY]: Point, buttons: number, detail: number): boolean {
  const common = { bubbles: true, cancelable: true, composed: true, view: window, clientX, clientY, screenX: clientX, screenY: clientY, buttons, detail };
  const pointer = { ...common, pointerId: POINTER_ID, pointerType: 'mouse', isPrimary: true, button: type === 'pointermove' ? -1 : 0 };
  return target.dispatchEvent(/^(pointer|click)/.test(type) ? new PointerEvent(type, pointer) : new MouseEvent(type, common));
}

function moveFocus(target: Element): void {
  const focusable = target.closest<HTMLElement>(FOCUSABLE);
  if (focusable) focusable.focus({ preventScroll: true });
  else (document.activeElement as HTMLElement | null)?.blur();
}

function commonAncestor(one: Element, other: Element): Element | null {
  let ancestor: Element | null = one;
  while (ancestor && !ancestor.contains(other)) ancestor = ancestor.parentElement;
  return ancestor;
}

export function touch(phase: 'down' | 'move' | 'up', point: Point, nth: number): void {
  const under = hitTest(point) ?? document.documentElement;
  // Gesture libraries capture the pointer, which a synthetic one cannot do, so its events follow the press.
  const captor = phase !== 'down' && pressed?.isConnected ? pressed : under;
  const buttons = phase === 'up' ? 0 : 1;
  fire(captor, `pointer${phase}`, point, buttons, 0);
  const allowed = fire(under, `mouse${phase}`, point, buttons, phase === 'move' ? 0 : nth);
  if (phase === 'down') {
    pressed = under;
    if (allowed) moveFocus(under);
  } else if (phase === 'up') {
    const clicked = pressed?.isConnected ? commonAncestor(pressed, under) : null;
    pressed = null;
    if (clicked) fire(clicked, 'click', point, 0, nth);
    if (clicked && nth === 2) fire(clicked, 'dblclick', point, 0, nth);
  }
}

export function guardTouch(accept: (view: Element | null) => boolean, onLifting = false): () => void {
  let landed: boolean | undefined;
  let lifted: boolean | undefined;
  const screen = (event: Event) => {
    landed ??= accept(event.target as Element);
    if (landed && onLifting && event.type === 'pointerup') lifted ??= accept(event.target as Element);
    // The responder that took the landing has to be let go, which is no press.
    if (landed && (lifted !== false || event.type === 'mouseup')) return;
    event.stopImmediatePropagation();
    event.preventDefault();
  };
  for (const type of GUARDED) window.addEventListener(type, screen, true);
  return () => {
    for (const type of GUARDED) window.removeEventListener(type, screen, true);
  };
}

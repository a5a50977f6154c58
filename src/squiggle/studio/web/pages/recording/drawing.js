// One view of the app, drawn from what the graph knows of it: its place, its words and what it does.

import { h } from '../../lib/dom.js';

/** @import { Node as Look, Shape } from 'squiggle/operations' */
/** @typedef {[number, number, number, number]} Rect */

const LINE_HEIGHT = 1.2;
const [SMALLEST, LARGEST] = [8, 34];
const SWITCHES = ['switch', 'checkbox', 'radio'];
const DIALOGS = ['alert', 'dialog', 'alertdialog'];
/** @type {CanvasRenderingContext2D | null} */
let ruler = null;

/** @param {Rect} rect */
export function placed([x, y, width, height]) {
  return { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` };
}

/** The graph has no fonts, so this is the size at which the words fill their box. @param {string} text @param {Rect} rect */
function fittingSize(text, [, , width, height]) {
  if (!ruler) {
    ruler = /** @type {CanvasRenderingContext2D} */ (h('canvas').getContext('2d'));
    ruler.font = `100px ${getComputedStyle(document.body).fontFamily}`;
  }
  const length = ruler.measureText(text).width / 100;
  const onOneLine = Math.min(height / LINE_HEIGHT, width / length);
  if (onOneLine * LINE_HEIGHT * 1.7 > height) return { size: Math.min(onOneLine, LARGEST), wraps: false };
  const wrapped = Math.min(Math.sqrt((0.8 * width * height) / (length * LINE_HEIGHT)), height / LINE_HEIGHT / 2, 17);
  return { size: Math.max(wrapped, SMALLEST), wraps: true };
}

/** @param {Look} look */
export function kindOf(look) {
  if (look.input) return 'input';
  if (SWITCHES.includes(look.role ?? '')) return 'switch';
  if (DIALOGS.includes(look.role ?? '')) return 'dialog';
  if (look.role === 'image' || look.role === 'img') return 'image';
  return look.text != null ? 'text' : look.pressable ? 'button' : 'view';
}

/** @param {Shape} shape @param {Look} look @param {{ gone: boolean, lit: boolean }} state */
export function drawShape([, rect, clip, behind], look, { gone, lit }) {
  const kind = kindOf(look);
  /** @type {Record<string, string>} */
  const style = placed(rect);
  if (clip) {
    const [left, top] = [clip[0] - rect[0], clip[1] - rect[1]];
    style['clip-path'] = `xywh(${left}px ${top}px ${clip[2]}px ${clip[3]}px)`;
  }
  const words = look.input ? look.value || look.placeholder : look.text;
  const fitted = words && !look.input ? fittingSize(words, rect) : null;
  if (fitted) style['font-size'] = `${fitted.size}px`;
  const marks = {
    gone,
    lit,
    behind,
    wraps: fitted?.wraps,
    large: fitted && fitted.size > 17,
    blank: look.input && !look.value,
    pressable: look.pressable,
    disabled: look.disabled,
    focused: look.input && look.focused,
    on: look.checked || look.selected,
  };
  const classes = Object.entries(marks).map(([name, set]) => set && `is-${name}`);
  return h('div', { class: ['rec-shape', `rec-${kind}`, ...classes], style, dir: 'auto' }, words);
}

// Where the on-screen keyboard is, and whether it is on its way.
import { Keyboard, Platform } from 'react-native';

import { now } from '../../clock';
import type { Rect } from '../../wire';
import { onEvent } from './bridge';
import { viewport } from './geometry';
import { TEXT_INPUT } from './views';

/** With a hardware keyboard, none comes. */
const LONGEST_SLIDE_MS = 600;

let frame: Rect | null = null;
let slide = { until: 0, known: true };

export const keyboard = (): Rect | null => frame;

/** While it is `unannounced`, any view may be about to be covered. */
export function keyboardMotion(): 'still' | 'sliding' | 'unannounced' {
  if (now() >= slide.until) return 'still';
  return slide.known ? 'sliding' : 'unannounced';
}

export function watchKeyboard(): void {
  const begin = (known: boolean) => (slide = { until: now() + LONGEST_SLIDE_MS, known });
  for (const phase of ['Will', 'Did']) {
    Keyboard.addListener(`keyboard${phase}Show`, ({ endCoordinates: { screenX, screenY, width, height } }) => {
      // Android's height leaves out the navigation bar below the keys.
      frame = height > 0 ? [screenX, screenY, width, Math.max(height, viewport()[1] - screenY)] : null;
      if (phase === 'Will') begin(true);
      else slide.until = 0;
    });
  }
  // It still takes touches as it leaves.
  Keyboard.addListener('keyboardWillHide', () => begin(true));
  Keyboard.addListener('keyboardDidHide', () => {
    frame = null;
    slide.until = 0;
  });
  // Android says nothing until the keyboard has arrived or gone.
  if (Platform.OS !== 'android') return;
  onEvent((view, type) => {
    if (!TEXT_INPUT.test(view.type)) return;
    if (type === 'topBlur' && frame) begin(true);
    if (type === 'topFocus' && frame) slide.until = 0;
    if (type === 'topFocus' && !frame && view.props.showSoftInputOnFocus !== false) begin(false);
  });
}

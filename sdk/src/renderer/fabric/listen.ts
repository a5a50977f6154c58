// Hears touches and scrolls, and keeps LogBox out of their way.
import { LogBox } from 'react-native';

import { now } from '../../clock';
import { onConfigure, settings } from '../../settings';
import type { RendererEvents } from '../types';
import { onEvent } from './bridge';
import { rect, topOf } from './geometry';
import { SLOP } from './touch';
import type { NativeView } from './views';

const LONG_PRESS_MS = 500;

export function watchTouches(events: RendererEvents<NativeView>): void {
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

// Where native views are and how they are painted.
import { Dimensions, Platform, processColor } from 'react-native';

import type { Props } from '../../graph/fiber';
import type { Point, Rect } from '../../wire';
import type { Look } from '../types';
import { manager } from './bridge';
import { isNestedText, nestedRect, paragraphOf } from './text';
import { Mounted, type NativeView, parent, SCROLL_VIEW } from './views';

const NOWHERE: Rect = [0, 0, 0, 0];

export const layers = new Mounted();

export function viewport(): Point {
  // Android's window leaves out the system's bars, which an app draws under.
  const { width, height } = Dimensions.get(Platform.OS === 'android' ? 'screen' : 'window');
  return [width, height];
}

export function measured({ node }: NativeView, withTransforms = true): Rect {
  return ((node && manager.getBoundingClientRect(node, withTransforms)) ?? NOWHERE) as Rect;
}

/** Fabric knows a layer's size but not its place. A sheet that is as wide as the screen stands on its bottom edge. */
function layerRect(layer: NativeView): Rect {
  const [, , width, height] = measured(layer, false);
  const [across, down] = viewport();
  if (Platform.OS === 'android' && width >= across - 1) return [0, 0, width, height];
  return [(across - width) / 2, width >= across - 1 ? down - height : (down - height) / 2, width, height];
}

export function topOf(view: NativeView): NativeView {
  for (let above = parent(view); above; above = parent(view)) view = above;
  return view;
}

export function rect(view: NativeView): Rect {
  if (view.isLayer) return layerRect(view);
  if (isNestedText(view)) {
    const paragraph = paragraphOf(view);
    return paragraph?.type === 'RCTText' ? nestedRect(view, paragraph, rect(paragraph)) : NOWHERE;
  }
  const own = measured(view);
  const top = layers.any() ? topOf(view) : view;
  if (!top.isLayer) return own;
  const [x, y] = layerRect(top);
  return [own[0] + x, own[1] + y, own[2], own[3]];
}

export const attachedScreens = (stack: NativeView): NativeView[] => stack.children.filter(({ props }) => props.activityState !== 0);

/** Whether react-native-screens has taken a screen's views out of the window. */
function isPutAway(view: NativeView): boolean {
  const { type, props } = view;
  if (!type.startsWith('RNS')) return false;
  if (/^RNS(Bottom)?TabsScreen/.test(type)) {
    const selected = (view.owner?.props.navStateRequest as Props | undefined)?.selectedScreenKey;
    return selected === undefined ? props.isFocused === false : selected !== props.screenKey;
  }
  if (props.activityState === 0 || (type === 'RNSScreenStackHeaderConfig' && props.hidden === true)) return true;
  if (view.owner?.type !== 'RNSScreenStack') return false;
  const screens = attachedScreens(view.owner);
  return screens.slice(screens.indexOf(view) + 1).some((above) => !above.isLayer && (above.props.stackPresentation ?? 'push') === 'push');
}

function isOpaque(style: Props): boolean {
  const color = processColor(style.backgroundColor);
  // The rect of a turned view holds more than it paints.
  return typeof color === 'number' && color >>> 24 === 0xff && !/rotate|skew|matrix/.test(JSON.stringify(style.transform) ?? '');
}

export function look(view: NativeView): Look {
  const style = Object.keys(view.overrides).length ? { ...view.style, ...view.overrides } : view.style;
  const clips = style.overflow === 'hidden' || style.overflow === 'scroll' || SCROLL_VIEW.test(view.type);
  return {
    hidden: style.display === 'none' || isPutAway(view),
    opacity: typeof style.opacity === 'number' ? style.opacity : 1,
    clipsX: clips,
    clipsY: clips,
    detached: view.isLayer,
    zIndex: Number(style.zIndex ?? 0),
    get opaque() {
      return !isNestedText(view) && isOpaque(style);
    },
  };
}

export function modal(): NativeView | null {
  return layers.list().reverse().find((layer) => !isPutAway(layer)) ?? null;
}

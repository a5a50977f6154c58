// Going back and opening links, as the platform asks an app to.
import { BackHandler, DeviceEventEmitter, Platform } from 'react-native';

import type { Props } from '../../graph/fiber';
import { Refused, Unreachable } from '../types';
import { send } from './bridge';
import { modal } from './geometry';
import { stacks } from './transitions';
import { MODAL } from './views';

export function back(): boolean {
  const front = modal();
  if (front && MODAL.test(front.type)) {
    if (!front.props.onRequestClose) throw new Refused('a Modal is open and has no `onRequestClose`');
    send(front, 'topRequestClose');
    return true;
  }
  if (Platform.OS !== 'android') return false;
  // BackHandler leaves the app when none of its handlers takes the press.
  const { exitApp } = BackHandler;
  let taken = DeviceEventEmitter.listenerCount('hardwareBackPress') > 0;
  BackHandler.exitApp = () => (taken = false);
  try {
    DeviceEventEmitter.emit('hardwareBackPress');
  } finally {
    BackHandler.exitApp = exitApp;
  }
  return taken;
}

/** React Navigation takes only links that start with one of its prefixes. Expo Router has none, and takes a path. */
function linkPrefix(): string {
  for (let fiber = stacks.list()[0]?.handle.return; fiber; fiber = fiber.return) {
    const [prefix] = ((fiber.memoizedProps?.linking as Props | undefined)?.prefixes ?? []) as string[];
    if (prefix) return prefix;
  }
  return '';
}

export function open(link: string): void {
  if (!DeviceEventEmitter.listenerCount('url')) throw new Unreachable('nothing in the app listens for links');
  const prefix = link.startsWith('/') ? linkPrefix() : '';
  DeviceEventEmitter.emit('url', { url: prefix.endsWith('/') ? prefix + link.slice(1) : prefix + link });
}

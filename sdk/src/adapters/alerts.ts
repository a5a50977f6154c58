// Holds `Alert.alert` while a flow runs, since JavaScript can neither read nor answer a native alert.
import { Alert } from 'react-native';

import { addEntry, type Entry, setChildren } from '../graph/nodes';
import { setOverlay } from '../graph/walk';
import { guarded } from '../guard';
import { emit } from '../link/outbox';
import { renderer } from '../renderer';
import { onConfigure, settings } from '../settings';

interface Button {
  text?: string;
  onPress?(): void;
}

type Arguments = [title: string, message?: string, buttons?: Button[], options?: unknown];

const library = Alert as { alert(...args: Arguments): void };
const queue: Arguments[] = [];
let shown: { entry: Entry; answers: Map<Entry, () => void>; erase(): void } | undefined;

export const openAlert = (): Entry | undefined => shown?.entry;

/** Returns whether `button` was one of the open alert's. */
export function answerAlert(button: Entry): boolean {
  const answer = shown?.answers.get(button);
  answer?.();
  return answer !== undefined;
}

/** Wraps what a button does when a person, and not a flow, presses it. */
function reported<Args extends unknown[]>(text: string, press?: (...args: Args) => void): (...args: Args) => void {
  return (...args) => {
    emit({ type: 'interaction', kind: 'answer', key: text });
    press?.(...args);
  };
}

function showFirst(): void {
  shown?.erase();
  shown = undefined;
  if (!queue.length) return setOverlay([]);
  const [title, message, given] = queue[0];
  const buttons = (given?.length ? given : [{}]).map(({ text = 'OK', onPress }: Button) => ({
    text,
    press() {
      queue.shift();
      showFirst();
      onPress?.();
    },
  }));
  const entry = addEntry({ role: 'alert' });
  const texts = [title, message].flatMap((text) => (text ? [addEntry({ text: String(text) })] : []));
  const answers = new Map(buttons.map(({ text, press }) => [addEntry({ text, role: 'button', pressable: true }), press]));
  setChildren(entry, [...texts, ...answers.keys()]);
  const drawn = buttons.map(({ text, press }) => ({ text, press: reported(text, press) }));
  shown = { entry, answers, erase: renderer.showAlert(title, message, drawn) };
  setOverlay([entry]);
}

export function watchAlerts(): void {
  const real = library.alert.bind(library);
  const hold = guarded((args: Arguments) => {
    if (queue.push(args) === 1) showFirst();
  });
  const watch = (...[title, message, given, options]: Arguments) => {
    const buttons = given?.length ? given : [{ text: 'OK' }];
    real(title, message, buttons.map((button) => ({ ...button, onPress: reported(button.text ?? 'OK', button.onPress) })), options);
  };
  library.alert = (...args) => (settings.driven ? hold(args) : (settings.watched ? watch : real)(...args));
  onConfigure(() => {
    if (settings.driven || !queue.length) return;
    const released = queue.splice(0);
    showFirst();
    for (const args of released) real(...args);
  });
}

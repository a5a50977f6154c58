// Commands to native views have no answer, so an action waits for the event that shows that its command ran.
import { cancel, later } from '../../clock';
import { onEvent } from './bridge';
import type { NativeView } from './views';

const waits = new Set<{ view: NativeView; type: string; end(heard: boolean): void }>();

/** Resolves, once React has handled the event or the time is up, with whether it came. */
export function nextEvent(view: NativeView, type: string, limitMs: number): Promise<boolean> {
  return new Promise((resolve) => {
    const end = (heard: boolean) => {
      cancel(timer);
      waits.delete(wait);
      resolve(heard);
    };
    const wait = { view, type, end };
    const timer = later(() => end(false), limitMs);
    waits.add(wait);
  });
}

export function watchWaits(): void {
  onEvent((view, type) => {
    for (const wait of waits) if (wait.view === view && wait.type === type) wait.end(true);
  });
}

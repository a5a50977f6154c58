// What runs on Reanimated's UI runtime. The app's own Babel plugin makes these functions into worklets.

export interface UiAnimation {
  type?: string;
  startTime?: number;
  finished?: boolean;
  cancelled?: boolean;
  isHigherOrder?: boolean;
  squiggleSeenAt?: number;
  squiggleHurried?: boolean;
}

export interface SharedValue {
  _animation?: UiAnimation | null;
}

export interface Question {
  tag: number;
  /** The shared values that the view's style reads. */
  inputs: SharedValue[];
  hurry: boolean;
}

export interface Answer {
  motion: 'still' | 'finite' | 'endless';
  /** The style that Reanimated last gave the view. */
  style: Record<string, unknown>;
}

interface Track {
  since: number;
  at: number;
  style: Record<string, unknown>;
}

interface UiScope {
  squiggleTracks?: Map<number, Track>;
  UpdatePropsManager?: { update(views: { value: { tag: number }[] }, updates: Record<string, unknown>): void };
  __mapperRun?(): void;
}

const MOST_TRACKS = 5000;
/** A view that has gone this long without an update has stopped. */
const QUIET_MS = 50;

/** Note each update that Reanimated makes, since React never hears of them. */
export function trackUpdates(): void {
  'worklet';
  const scope = globalThis as UiScope;
  const manager = scope.UpdatePropsManager;
  if (!manager || scope.squiggleTracks) return;
  const tracks = (scope.squiggleTracks = new Map<number, Track>());
  const { update } = manager;
  manager.update = function (views, updates) {
    const at = performance.now();
    for (const { tag } of views.value) {
      const before = tracks.get(tag);
      tracks.delete(tag);
      tracks.set(tag, { since: before && at - before.at < 4 * QUIET_MS ? before.since : at, at, style: Object.assign({}, before?.style, updates) });
    }
    if (tracks.size > MOST_TRACKS) tracks.delete(tracks.keys().next().value!);
    update.call(this, views, updates);
  };
}

/** What goes on for longer than `limitMs`, and cannot be asked whether it ends, is taken to be a loop. */
export function answer(questions: Question[], limitMs: number): Answer[] {
  'worklet';
  const scope = globalThis as UiScope;
  trackUpdates();
  // A value that has just changed would otherwise move its view only at the next frame.
  scope.__mapperRun?.();
  const time = performance.now();
  return questions.map(({ tag, inputs, hurry }) => {
    const track = scope.squiggleTracks?.get(tag);
    let motion: Answer['motion'] = 'still';
    for (const { _animation: animation } of inputs) {
      if (!animation || animation.finished || animation.cancelled) continue;
      animation.squiggleSeenAt = animation.squiggleSeenAt ?? time;
      const endless = 'reps' in animation || (animation.isHigherOrder && time - animation.squiggleSeenAt > limitMs);
      if (motion !== 'finite') motion = endless ? 'endless' : 'finite';
      if (hurry && animation.type === 'timing' && animation.startTime && !animation.squiggleHurried) {
        animation.squiggleHurried = true;
        animation.startTime -= limitMs;
      }
    }
    if (motion === 'still' && track && time - track.at < QUIET_MS) motion = time - track.since < limitMs ? 'finite' : 'endless';
    return { motion, style: track?.style ?? {} };
  });
}

export interface Store {
  getState(): unknown;
  subscribe(listener: () => void): unknown;
}

/** Stream a store under a name. Redux and Zustand stores are found without this. */
export function registerStore(name: string, store: Store): void;

/** Record a product event. */
export function track(name: string, properties?: Record<string, unknown>): void;

/** Say who is using the app. */
export function identify(user: string, traits?: Record<string, unknown>): void;

/** Time `work`, until its promise settles if it returns one, and return its result. */
export function span<T>(name: string, work: () => T): T;

// A fault in the SDK must never break the app, and must never go unnoticed by a run.

let report: (error: unknown) => void = () => {};

export function onFault(listener: (error: unknown) => void): void {
  report = listener;
}

export function guarded<Args extends unknown[]>(work: (...args: Args) => void): (...args: Args) => void {
  return (...args) => {
    try {
      work(...args);
    } catch (error) {
      try {
        report(error);
      } catch {
        // There is nobody left to tell.
      }
    }
  };
}

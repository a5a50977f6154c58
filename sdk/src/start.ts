// The SDK's entry. Static rendering and tests also load the app, in Node, where there is no screen to drive.
import { guarded } from './guard';

declare const require: (path: './wiring') => typeof import('./wiring');

const hasScreen = typeof window !== 'undefined' && typeof requestAnimationFrame === 'function';

if (hasScreen && !('jest' in globalThis) && !('__squiggle' in globalThis)) guarded(() => require('./wiring').start())();

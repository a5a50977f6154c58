// Metro picks index.native.ts instead on iOS and Android.
import type { Renderer } from './types';
import { webRenderer } from './web';

export const renderer = webRenderer as Renderer;

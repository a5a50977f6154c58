import { fabricRenderer } from './fabric';
import type { Renderer } from './types';

export const renderer = fabricRenderer as Renderer;

import { test } from '@playwright/test';

import * as journeys from './journeys.mjs';

for (const [index, name] of process.env.BENCH_JOURNEYS.split(',').entries()) {
  test(`${name} ${index}`, async ({ page }) => {
    await page.goto('/');
    await journeys[name](page);
  });
}

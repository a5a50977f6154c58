// Playwright Test as a team would set it up for an Expo app. ../suite.py gives the variables.
import { defineConfig } from '@playwright/test';

const { BENCH_APP, BENCH_BROWSER, BENCH_OUTPUT, BENCH_PORT } = process.env;
const url = `http://localhost:${BENCH_PORT}`;

export default defineConfig({
  testMatch: 'suite.spec.mjs',
  outputDir: BENCH_OUTPUT,
  fullyParallel: true,
  reporter: 'line',
  // A busy machine must slow a test down, not fail it.
  timeout: 180_000,
  expect: { timeout: 20_000 },
  use: {
    baseURL: url,
    viewport: { width: 390, height: 844 },
    launchOptions: { executablePath: BENCH_BROWSER },
  },
  webServer: {
    command: `node node_modules/expo/bin/cli start --localhost --port ${BENCH_PORT}`,
    cwd: BENCH_APP,
    url,
    timeout: 180_000,
    env: { BROWSER: 'none', EXPO_OFFLINE: '1', EXPO_NO_TELEMETRY: '1', EXPO_NO_TYPESCRIPT_SETUP: '1' },
  },
});

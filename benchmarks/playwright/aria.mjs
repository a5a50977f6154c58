// Usage: node aria.mjs <path to Chromium> <the example's URL>
// Prints the length of Playwright's ARIA snapshot of the sign-in screen and of the product list, as JSON.
import { chromium } from '@playwright/test';

const [executablePath, url] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage({ viewport: { width: 390, height: 844 }, deviceScaleFactor: 1 });
  const snapshot = () => page.locator('body').ariaSnapshot();
  await page.goto(url);
  await page.getByTestId('email').fill('ada@example.com');
  const signIn = (await snapshot()).length;
  await page.getByTestId('password').fill('correct-horse');
  await page.getByTestId('sign-in').click();
  await page.getByTestId('row-1').waitFor();
  // The list goes on mounting rows for a moment.
  await page.waitForTimeout(2000);
  console.log(JSON.stringify({ 'sign-in': signIn, products: (await snapshot()).length }));
} finally {
  await browser.close();
}

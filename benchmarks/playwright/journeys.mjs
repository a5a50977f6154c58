// Each journey mirrors, step for step, the flow of the same name in ../journeys.
import { expect } from '@playwright/test';

export async function checkout(page) {
  await page.getByTestId('email').fill('ada@example.com');
  await page.getByTestId('password').fill('correct-horse');
  await page.getByTestId('sign-in').click();
  await page.getByTestId('row-1').click();
  await expect(page.getByTestId('product-name')).toHaveText('Amber Mug');
  await page.getByTestId('quantity-plus').click();
  await expect(page.getByTestId('quantity')).toHaveText('2');
  await page.getByTestId('add-to-cart').click();
  await page.getByTestId('tab-cart').click();
  await expect(page.getByTestId('total')).toHaveText('$19.98');
  await page.getByTestId('add-promo').click();
  await page.getByTestId('promo-code').fill('SAVE10');
  await page.getByTestId('promo-apply').click();
  // Until it has slid out the Modal takes the focus back, and a fill is silently lost.
  await expect(page.getByTestId('promo-modal')).toBeHidden();
  await expect(page.getByTestId('total')).toHaveText('$17.98');
  await page.getByTestId('checkout').click();
  await page.getByTestId('name').fill('Ada');
  await page.getByTestId('address').fill('12 Harbour Street');
  await page.getByTestId('postcode').fill('02142');
  await page.getByTestId('card').fill('4242 4242 4242 4242');
  await page.getByTestId('place-order').click();
  await expect(page.getByText('Order confirmed')).toBeVisible();
  await expect(page.getByTestId('order-total')).toHaveText('$17.98');
  await page.getByTestId('continue-shopping').click();
  await page.getByTestId('tab-cart').click();
  await expect(page.getByText('Your cart is empty')).toBeVisible();
}

export async function plain(page) {
  await page.getByTestId('email').fill('ada@example.com');
  await page.getByTestId('password').fill('correct-horse');
  await page.getByTestId('sign-in').click();
  await page.getByTestId('row-1').click();
  await expect(page.getByTestId('product-name')).toHaveText('Amber Mug');
  await page.getByTestId('add-to-cart').click();
  await page.getByTestId('row-2').click();
  await expect(page.getByTestId('product-name')).toHaveText('Ash Clock');
  await page.getByTestId('add-to-cart').click();
  await page.getByTestId('tab-cart').click();
  await page.getByTestId('cart-quantity-1-plus').click();
  await expect(page.getByTestId('total')).toHaveText('$42.97');
  await page.getByTestId('checkout').click();
  await page.getByTestId('place-order').click();
  await expect(page.getByText('Enter your name.')).toBeVisible();
  await page.getByTestId('name').fill('Ada');
  await page.getByTestId('address').fill('12 Harbour Street');
  await page.getByTestId('postcode').fill('02142');
  await page.getByTestId('card').fill('4242 4242 4242 4242');
  await page.getByTestId('place-order').click();
  await expect(page.getByTestId('order-total')).toHaveText('$42.97');
  await page.getByTestId('continue-shopping').click();
  await page.getByTestId('tab-account').click();
  await page.getByTestId('view-orders').click();
  await expect(page.getByText('Order #1001')).toBeVisible();
}

export async function reanimated(page) {
  await page.getByTestId('email').fill('ada@example.com');
  await page.getByTestId('password').fill('correct-horse');
  await page.getByTestId('sign-in').click();
  await page.getByTestId('row-1').click();
  await expect(page.getByTestId('product-name')).toHaveText('Amber Mug');
  await page.getByTestId('quantity-plus').click();
  await expect(page.getByTestId('quantity')).toHaveText('2');
  await page.getByTestId('add-to-cart').click();
  await page.getByTestId('tab-cart').click();
  await expect(page.getByTestId('total')).toHaveText('$19.98');
  await page.getByTestId('checkout').click();
  await page.getByTestId('name').fill('Ada');
  await page.getByTestId('address').fill('12 Harbour Street');
  await page.getByTestId('postcode').fill('02142');
  await page.getByTestId('card').fill('4242 4242 4242 4242');
  await page.getByTestId('delivery').click();
  await page.getByTestId('delivery-express').click();
  await expect(page.getByTestId('amount-due')).toHaveText('$27.97');
  await page.getByTestId('place-order').click();
  await expect(page.getByText('Order confirmed')).toBeVisible();
  await expect(page.getByTestId('order-delivery')).toHaveText('Express');
  await expect(page.getByTestId('order-total')).toHaveText('$27.97');
  await page.getByTestId('continue-shopping').click();
  await page.getByTestId('tab-cart').click();
  await expect(page.getByText('Your cart is empty')).toBeVisible();
}

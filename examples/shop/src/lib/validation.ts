export type CheckoutForm = { name: string; address: string; postcode: string; card: string };

export function cardDigits(card: string) {
  return card.replace(/[\s-]/g, '');
}

export function validateCheckout(form: CheckoutForm): Partial<CheckoutForm> {
  const errors: Partial<CheckoutForm> = {};
  if (!form.name.trim()) errors.name = 'Enter your name.';
  if (!form.address.trim()) errors.address = 'Enter your address.';
  if (!/^\d{5}$/.test(form.postcode.trim())) errors.postcode = 'Enter a 5-digit postcode.';
  if (!/^\d{16}$/.test(cardDigits(form.card))) errors.card = 'Enter a 16-digit card number.';
  return errors;
}

export function money(cents: number) {
  return `$${(cents / 100).toFixed(2)}`;
}

export function plural(count: number, noun: string) {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

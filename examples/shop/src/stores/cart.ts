import { registerStore } from 'squiggle-rn';
import { create } from 'zustand';

import type { Product, Promo } from '@/lib/types';

export type CartItem = Product & { quantity: number };

type CartState = {
  items: CartItem[];
  promo: Promo | null;
  add: (product: Product, quantity: number) => void;
  setQuantity: (id: number, quantity: number) => void;
  applyPromo: (promo: Promo) => void;
  clear: () => void;
};

export const useCart = create<CartState>((set, get) => ({
  items: [],
  promo: null,
  add: ({ id, name, category, price }, quantity) => {
    const { items, setQuantity } = get();
    const existing = items.find((item) => item.id === id);
    if (existing) setQuantity(id, existing.quantity + quantity);
    else set({ items: [...items, { id, name, category, price, quantity }] });
  },
  setQuantity: (id, quantity) =>
    set(({ items }) => ({
      items: items.map((item) => (item.id === id ? { ...item, quantity } : item)).filter((item) => item.quantity > 0),
    })),
  applyPromo: (promo) => set({ promo }),
  clear: () => set({ items: [], promo: null }),
}));

registerStore('cart', useCart);

export function selectCount({ items }: CartState) {
  return items.reduce((sum, item) => sum + item.quantity, 0);
}

export function selectSubtotal({ items }: CartState) {
  return items.reduce((sum, item) => sum + item.price * item.quantity, 0);
}

export function selectDiscount(cart: CartState) {
  return Math.round((selectSubtotal(cart) * (cart.promo?.percent ?? 0)) / 100);
}

export function selectTotal(cart: CartState) {
  return selectSubtotal(cart) - selectDiscount(cart);
}

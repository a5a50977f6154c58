// All amounts are in cents.

export type User = { id: string; name: string; email: string };

export type Product = { id: number; name: string; category: string; price: number };

export type ProductDetail = Product & { description: string };

export type Promo = { code: string; percent: number };

export type DeliveryOption = { id: string; name: string; estimate: string; price: number };

export type Order = {
  id: number;
  itemCount: number;
  total: number;
  delivery: DeliveryOption;
  recipient: string;
};

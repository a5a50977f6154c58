import { keepPreviousData, QueryClient, useQuery } from '@tanstack/react-query';

import { api } from './api';
import type { DeliveryOption, Order, Product, ProductDetail } from './types';

export const queryClient = new QueryClient({
  defaultOptions: { queries: { staleTime: 60_000, retry: false } },
});

export function useProducts(search: string) {
  return useQuery({
    queryKey: search ? ['products', search] : ['products'],
    queryFn: () => api<Product[]>(search ? `/products?q=${encodeURIComponent(search)}` : '/products'),
    placeholderData: keepPreviousData,
  });
}

export function useProduct(id: string) {
  return useQuery({
    queryKey: ['product', id],
    queryFn: () => api<ProductDetail>(`/product?id=${encodeURIComponent(id)}`),
  });
}

export function useDeliveryOptions() {
  return useQuery({ queryKey: ['delivery'], queryFn: () => api<DeliveryOption[]>('/delivery') });
}

export function useOrders() {
  return useQuery({ queryKey: ['orders'], queryFn: () => api<Order[]>('/orders') });
}

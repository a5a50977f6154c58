import { QueryClientProvider } from '@tanstack/react-query';
import { Stack } from 'expo-router';
import { useEffect } from 'react';

import { queryClient } from '@/lib/queries';
import { useCart } from '@/stores/cart';
import { useSession } from '@/stores/session';

export default function RootLayout() {
  const signedIn = useSession((session) => session.token !== null);

  useEffect(() => {
    if (!signedIn) return;
    return () => {
      if (useSession.getState().token) return;
      // Nothing of this customer's may be shown to the next one.
      queryClient.clear();
      useCart.getState().clear();
    };
  }, [signedIn]);

  return (
    <QueryClientProvider client={queryClient}>
      <Stack screenOptions={{ headerShown: false }}>
        <Stack.Protected guard={signedIn}>
          <Stack.Screen name="(tabs)" />
          <Stack.Screen name="product/[id]" />
          <Stack.Screen name="checkout" />
          <Stack.Screen name="order/[id]" />
          <Stack.Screen name="orders" />
        </Stack.Protected>
        <Stack.Protected guard={!signedIn}>
          <Stack.Screen name="sign-in" />
        </Stack.Protected>
      </Stack>
    </QueryClientProvider>
  );
}

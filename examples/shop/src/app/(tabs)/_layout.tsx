import { Tabs } from 'expo-router/js-tabs';

import { TabIcon } from '@/components/TabIcon';
import { colors } from '@/lib/theme';
import { selectCount, useCart } from '@/stores/cart';

export default function TabsLayout() {
  const count = useCart(selectCount);
  return (
    <Tabs
      screenOptions={{
        headerShown: false,
        tabBarActiveTintColor: colors.accent,
        tabBarInactiveTintColor: colors.muted,
      }}
    >
      <Tabs.Screen
        name="index"
        options={{
          title: 'Shop',
          tabBarButtonTestID: 'tab-shop',
          tabBarIcon: ({ color }) => <TabIcon shape="shop" color={color} />,
        }}
      />
      <Tabs.Screen
        name="cart"
        options={{
          title: 'Cart',
          tabBarButtonTestID: 'tab-cart',
          tabBarBadge: count || undefined,
          tabBarIcon: ({ color }) => <TabIcon shape="cart" color={color} />,
        }}
      />
      <Tabs.Screen
        name="account"
        options={{
          title: 'Account',
          tabBarButtonTestID: 'tab-account',
          tabBarIcon: ({ color }) => <TabIcon shape="account" color={color} />,
        }}
      />
    </Tabs>
  );
}

import { router } from 'expo-router';
import { FlatList, Pressable, Text, View } from 'react-native';

import { Notice, Pending } from '@/components/Notice';
import { Screen } from '@/components/Screen';
import { money, plural } from '@/lib/format';
import { useOrders } from '@/lib/queries';
import { layout, text } from '@/lib/theme';
import type { Order } from '@/lib/types';

function OrderRow({ order }: { order: Order }) {
  return (
    <Pressable
      testID={`order-${order.id}`}
      role="button"
      onPress={() => router.push(`/order/${order.id}`)}
      style={[layout.card, layout.row]}
    >
      <View>
        <Text style={text.strong}>Order #{order.id}</Text>
        <Text style={text.caption}>{plural(order.itemCount, 'item')}</Text>
      </View>
      <Text style={text.strong}>{money(order.total)}</Text>
    </Pressable>
  );
}

export default function OrdersScreen() {
  const { data: orders, error, refetch } = useOrders();
  return (
    <Screen title="Orders" pushed>
      {orders ? (
        <FlatList
          testID="orders"
          data={orders}
          renderItem={({ item }) => <OrderRow order={item} />}
          contentContainerStyle={layout.content}
          ListEmptyComponent={<Notice title="No orders yet" detail="Orders you place will appear here." />}
        />
      ) : (
        <Pending error={error} onRetry={refetch} />
      )}
    </Screen>
  );
}

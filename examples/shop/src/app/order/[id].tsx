import { router, useLocalSearchParams } from 'expo-router';
import { StyleSheet, Text, View } from 'react-native';

import { Amount } from '@/components/Amount';
import { Button } from '@/components/Button';
import { Notice, Pending } from '@/components/Notice';
import { Screen } from '@/components/Screen';
import { money } from '@/lib/format';
import { useOrders } from '@/lib/queries';
import { colors, layout, text } from '@/lib/theme';
import type { Order } from '@/lib/types';

function Receipt({ order }: { order: Order }) {
  return (
    <>
      <View style={styles.badge}>
        <View style={styles.tick} />
      </View>
      <Text role="heading" style={[text.title, styles.centred]}>
        Order confirmed
      </Text>
      <Text style={[text.caption, styles.centred]}>Thank you, {order.recipient}.</Text>
      <View style={[layout.card, layout.content]}>
        <Amount testID="order-number" label="Order" value={`#${order.id}`} />
        <Amount testID="order-delivery" label="Delivery" value={order.delivery.name} />
        <Amount testID="order-total" label="Paid" value={money(order.total)} strong />
      </View>
    </>
  );
}

export default function OrderScreen() {
  const { id } = useLocalSearchParams<{ id: string }>();
  const { data: orders, error, refetch } = useOrders();
  const order = orders?.find((candidate) => String(candidate.id) === id);

  return (
    <Screen>
      <View style={layout.content}>
        {!orders && <Pending error={error} onRetry={refetch} />}
        {orders && !order && <Notice title="Order not found" detail="Check your order history." />}
        {order && <Receipt order={order} />}
        <Button testID="continue-shopping" title="Continue shopping" onPress={() => router.dismissTo('/')} />
      </View>
    </Screen>
  );
}

const styles = StyleSheet.create({
  centred: { textAlign: 'center' },
  badge: {
    width: 84,
    height: 84,
    marginTop: 72,
    borderRadius: 42,
    alignSelf: 'center',
    alignItems: 'center',
    justifyContent: 'center',
    backgroundColor: colors.accentSoft,
  },
  tick: {
    width: 34,
    height: 18,
    marginTop: -8,
    borderLeftWidth: 4,
    borderBottomWidth: 4,
    borderColor: colors.accent,
    transform: [{ rotate: '-45deg' }],
  },
});

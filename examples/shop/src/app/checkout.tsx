import { useMutation, useQueryClient } from '@tanstack/react-query';
import { router } from 'expo-router';
import { useState } from 'react';
import { Keyboard, Pressable, ScrollView, Text, View } from 'react-native';
import { span, track } from 'squiggle-rn';

import { Amount } from '@/components/Amount';
import { Button } from '@/components/Button';
import { DeliverySheet } from '@/components/DeliverySheet';
import { Field } from '@/components/Field';
import { Screen } from '@/components/Screen';
import { api } from '@/lib/api';
import { money } from '@/lib/format';
import { useDeliveryOptions } from '@/lib/queries';
import { layout, text } from '@/lib/theme';
import type { Order } from '@/lib/types';
import { cardDigits, validateCheckout, type CheckoutForm } from '@/lib/validation';
import { selectTotal, useCart } from '@/stores/cart';

function usePlaceOrder(form: CheckoutForm, delivery: string) {
  const queryClient = useQueryClient();
  return useMutation({
    mutationFn: () => {
      const { items, promo } = useCart.getState();
      return span('place-order', () =>
        api<Order>('/orders', {
          ...form,
          card: cardDigits(form.card),
          delivery,
          promo: promo?.code,
          items: items.map(({ id, quantity }) => ({ id, quantity })),
        }),
      );
    },
    onSuccess: (order) => {
      track('order_placed', { total: order.total, items: order.itemCount });
      queryClient.removeQueries({ queryKey: ['orders'] });
      useCart.getState().clear();
      router.replace(`/order/${order.id}`);
    },
  });
}

export default function CheckoutScreen() {
  const [form, setForm] = useState<CheckoutForm>({ name: '', address: '', postcode: '', card: '' });
  const [submitted, setSubmitted] = useState(false);
  const [deliveryId, setDeliveryId] = useState('standard');
  const [sheetOpen, setSheetOpen] = useState(false);
  const { data: options = [] } = useDeliveryOptions();
  const cartTotal = useCart(selectTotal);
  const placeOrder = usePlaceOrder(form, deliveryId);

  const delivery = options.find((option) => option.id === deliveryId);
  const errors = validateCheckout(form);

  function field(name: keyof CheckoutForm) {
    return {
      testID: name,
      value: form[name],
      error: submitted ? errors[name] : undefined,
      onChangeText: (value: string) => setForm((current) => ({ ...current, [name]: value })),
    };
  }

  function chooseDelivery() {
    Keyboard.dismiss();
    setSheetOpen(true);
  }

  function submit() {
    setSubmitted(true);
    if (Object.keys(errors).length === 0) placeOrder.mutate();
  }

  return (
    <Screen title="Checkout" pushed>
      <ScrollView testID="checkout-form" keyboardShouldPersistTaps="handled" contentContainerStyle={layout.content}>
        <Field label="Full name" autoComplete="name" {...field('name')} />
        <Field label="Address" autoComplete="street-address" {...field('address')} />
        <Field label="Postcode" inputMode="numeric" maxLength={5} {...field('postcode')} />
        <Field label="Card number" inputMode="numeric" maxLength={19} secureTextEntry {...field('card')} />
        <Pressable testID="delivery" role="button" onPress={chooseDelivery} style={[layout.card, layout.row]}>
          <Text style={text.caption}>Delivery</Text>
          <Text testID="delivery-choice" style={text.strong}>
            {delivery?.name}
          </Text>
        </Pressable>
      </ScrollView>
      <View style={layout.footer}>
        {placeOrder.error && (
          <Text testID="order-error" role="alert" style={text.error}>
            {placeOrder.error.message}
          </Text>
        )}
        <Amount testID="amount-due" label="To pay" value={money(cartTotal + (delivery?.price ?? 0))} strong />
        <Button testID="place-order" title="Place order" disabled={placeOrder.isPending} onPress={submit} />
      </View>
      <DeliverySheet
        open={sheetOpen}
        options={options}
        chosenId={deliveryId}
        onChoose={setDeliveryId}
        onClose={() => setSheetOpen(false)}
      />
    </Screen>
  );
}

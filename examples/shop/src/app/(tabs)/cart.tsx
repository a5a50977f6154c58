import { router } from 'expo-router';
import { useState } from 'react';
import { ScrollView, Text, View } from 'react-native';
import { track } from 'squiggle-rn';

import { Amount } from '@/components/Amount';
import { Button } from '@/components/Button';
import { Notice } from '@/components/Notice';
import { PromoModal } from '@/components/PromoModal';
import { Screen } from '@/components/Screen';
import { Stepper } from '@/components/Stepper';
import { Swatch } from '@/components/Swatch';
import { money } from '@/lib/format';
import { layout, text } from '@/lib/theme';
import { selectDiscount, selectSubtotal, selectTotal, useCart, type CartItem } from '@/stores/cart';

function CartRow({ item }: { item: CartItem }) {
  const setQuantity = useCart((cart) => cart.setQuantity);
  return (
    <View testID={`cart-item-${item.id}`} style={[layout.card, layout.row]}>
      <Swatch product={item} />
      <View style={layout.fill}>
        <Text style={text.strong}>{item.name}</Text>
        <Text style={text.caption}>{money(item.price)} each</Text>
      </View>
      <Stepper
        testID={`cart-quantity-${item.id}`}
        value={item.quantity}
        min={0}
        onChange={(quantity) => setQuantity(item.id, quantity)}
      />
    </View>
  );
}

export default function CartScreen() {
  const cart = useCart();
  const [promoOpen, setPromoOpen] = useState(false);

  function startCheckout() {
    track('checkout_started', { total: selectTotal(cart) });
    router.push('/checkout');
  }

  if (cart.items.length === 0) {
    return (
      <Screen title="Your cart">
        <Notice title="Your cart is empty" detail="Things you add will appear here." />
      </Screen>
    );
  }
  return (
    <Screen title="Your cart">
      <ScrollView testID="cart-items" contentContainerStyle={layout.content}>
        {cart.items.map((item) => (
          <CartRow key={item.id} item={item} />
        ))}
      </ScrollView>
      <View style={layout.footer}>
        <Amount testID="subtotal" label="Subtotal" value={money(selectSubtotal(cart))} />
        {cart.promo && <Amount testID="discount" label={cart.promo.code} value={`-${money(selectDiscount(cart))}`} />}
        <Amount testID="total" label="Total" value={money(selectTotal(cart))} strong />
        <Button testID="add-promo" title="Add promo code" secondary onPress={() => setPromoOpen(true)} />
        <Button testID="checkout" title="Check out" onPress={startCheckout} />
      </View>
      <PromoModal visible={promoOpen} onClose={() => setPromoOpen(false)} />
    </Screen>
  );
}

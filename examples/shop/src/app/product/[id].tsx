import { router, useLocalSearchParams } from 'expo-router';
import { useState } from 'react';
import { ScrollView, Text, View } from 'react-native';
import { track } from 'squiggle-rn';

import { Button } from '@/components/Button';
import { Pending } from '@/components/Notice';
import { Screen } from '@/components/Screen';
import { Stepper } from '@/components/Stepper';
import { Swatch } from '@/components/Swatch';
import { money } from '@/lib/format';
import { useProduct } from '@/lib/queries';
import { layout, text } from '@/lib/theme';
import type { ProductDetail } from '@/lib/types';
import { useCart } from '@/stores/cart';

function ProductDetails({ product }: { product: ProductDetail }) {
  const [quantity, setQuantity] = useState(1);
  const add = useCart((cart) => cart.add);

  function addToCart() {
    add(product, quantity);
    track('added_to_cart', { id: product.id, quantity });
    router.dismissTo('/');
  }

  return (
    <>
      <ScrollView contentContainerStyle={layout.content}>
        <Swatch product={product} large />
        <View style={layout.row}>
          <Text testID="product-name" style={text.title}>
            {product.name}
          </Text>
          <Text testID="product-price" style={text.heading}>
            {money(product.price)}
          </Text>
        </View>
        <Text style={text.body}>{product.description}</Text>
      </ScrollView>
      <View style={layout.footer}>
        <View style={layout.row}>
          <Text style={text.strong}>Quantity</Text>
          <Stepper testID="quantity" value={quantity} min={1} onChange={setQuantity} />
        </View>
        <Button testID="add-to-cart" title="Add to cart" onPress={addToCart} />
      </View>
    </>
  );
}

export default function ProductScreen() {
  const { id } = useLocalSearchParams<{ id: string }>();
  const { data: product, error, refetch } = useProduct(id);
  return (
    <Screen title="Details" pushed>
      {product ? <ProductDetails product={product} /> : <Pending error={error} onRetry={refetch} />}
    </Screen>
  );
}

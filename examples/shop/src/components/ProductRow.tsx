import { memo } from 'react';
import { Pressable, StyleSheet, Text, View } from 'react-native';

import { money } from '@/lib/format';
import { colors, layout, text } from '@/lib/theme';
import type { Product } from '@/lib/types';

import { Swatch } from './Swatch';

export const ROW_HEIGHT = 76;

type Props = { product: Product; onPress: (product: Product) => void };

export const ProductRow = memo(function ProductRow({ product, onPress }: Props) {
  return (
    <Pressable testID={`row-${product.id}`} role="button" onPress={() => onPress(product)} style={styles.row}>
      <Swatch product={product} />
      <View style={layout.fill}>
        <Text style={text.strong}>{product.name}</Text>
        <Text style={text.caption}>{product.category}</Text>
      </View>
      <Text style={text.strong}>{money(product.price)}</Text>
    </Pressable>
  );
});

const styles = StyleSheet.create({
  row: {
    height: ROW_HEIGHT,
    paddingHorizontal: 16,
    gap: 14,
    flexDirection: 'row',
    alignItems: 'center',
    borderTopWidth: 1,
    borderColor: colors.border,
    backgroundColor: colors.surface,
  },
});

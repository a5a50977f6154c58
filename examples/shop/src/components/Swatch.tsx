import { StyleSheet, Text, View } from 'react-native';

import type { Product } from '@/lib/types';

/** A coloured tile with the product's initials, in place of a photograph. */
export function Swatch({ product, large }: { product: Product; large?: boolean }) {
  const hue = (product.id * 47) % 360;
  const initials = product.name.replace(/[^A-Z]/g, '');
  return (
    <View style={[styles.tile, large ? styles.large : styles.small, { backgroundColor: `hsl(${hue}, 42%, 86%)` }]}>
      <Text style={[styles.initials, { fontSize: large ? 72 : 17, color: `hsl(${hue}, 40%, 30%)` }]}>{initials}</Text>
    </View>
  );
}

const styles = StyleSheet.create({
  tile: { alignItems: 'center', justifyContent: 'center' },
  small: { width: 52, height: 52, borderRadius: 12 },
  large: { height: 260, borderRadius: 20 },
  initials: { fontWeight: '700' },
});

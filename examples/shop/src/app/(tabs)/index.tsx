import { router } from 'expo-router';
import { useState } from 'react';
import { FlatList, Text, View, type ListRenderItemInfo } from 'react-native';
import { track } from 'squiggle-rn';

import { Field } from '@/components/Field';
import { Notice, Pending } from '@/components/Notice';
import { ProductRow, ROW_HEIGHT } from '@/components/ProductRow';
import { Screen } from '@/components/Screen';
import { plural } from '@/lib/format';
import { useProducts } from '@/lib/queries';
import { layout, text } from '@/lib/theme';
import type { Product } from '@/lib/types';
import { useDebounced } from '@/lib/useDebounced';

function openProduct(product: Product) {
  track('product_viewed', { id: product.id });
  router.push(`/product/${product.id}`);
}

function renderRow({ item }: ListRenderItemInfo<Product>) {
  return <ProductRow product={item} onPress={openProduct} />;
}

function rowLayout(_products: unknown, index: number) {
  return { index, length: ROW_HEIGHT, offset: ROW_HEIGHT * index };
}

export default function ShopScreen() {
  const [search, setSearch] = useState('');
  const { data: products, error, refetch } = useProducts(useDebounced(search.trim(), 250));

  return (
    <Screen title="Discover">
      <View style={[layout.content, { paddingTop: 0 }]}>
        <Field
          testID="search"
          placeholder="Search products"
          autoCapitalize="none"
          value={search}
          onChangeText={setSearch}
        />
        {products && (
          <Text testID="result-count" style={text.caption}>
            {plural(products.length, 'product')}
          </Text>
        )}
      </View>
      {products ? (
        <FlatList
          testID="products"
          data={products}
          renderItem={renderRow}
          getItemLayout={rowLayout}
          keyboardShouldPersistTaps="handled"
          ListEmptyComponent={<Notice title="Nothing found" detail="Try a different search." />}
        />
      ) : (
        <Pending error={error} onRetry={refetch} />
      )}
    </Screen>
  );
}

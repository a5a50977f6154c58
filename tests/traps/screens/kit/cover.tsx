import { StyleSheet, Text, View, type ViewStyle } from 'react-native';

import { Counter, Page } from '.';

export function CoveredCounter({ cover }: { cover: ViewStyle }) {
  return (
    <Page>
      <Text testID="beneath">Beneath</Text>
      <Counter />
      <View testID="cover" style={[StyleSheet.absoluteFill, cover]} />
    </Page>
  );
}

import { StyleSheet, View } from 'react-native';

import { Counter, Page } from '@/kit';

export default function CoveredPassthroughTrap() {
  return (
    <Page>
      <Counter />
      <View
        testID="cover"
        pointerEvents="none"
        style={[StyleSheet.absoluteFill, { backgroundColor: 'rgba(0, 0, 0, 0.3)' }]}
      />
    </Page>
  );
}

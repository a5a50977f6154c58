import { router } from 'expo-router';
import type { ReactNode } from 'react';
import { Pressable, StyleSheet, Text, View } from 'react-native';
import { useSafeAreaInsets } from 'react-native-safe-area-context';

import { colors, text } from '@/lib/theme';

type Props = {
  title?: string;
  /** Pushed above the tabs: it has a back button and reaches the bottom edge. */
  pushed?: boolean;
  children: ReactNode;
};

function goBack() {
  if (router.canGoBack()) router.back();
  else router.replace('/');
}

export function Screen({ title, pushed, children }: Props) {
  const insets = useSafeAreaInsets();
  return (
    <View style={[styles.screen, { paddingTop: insets.top, paddingBottom: pushed ? insets.bottom : 0 }]}>
      {title ? (
        <View style={styles.header}>
          {pushed && (
            <Pressable testID="back" role="button" aria-label="Back" onPress={goBack} style={styles.back}>
              <View style={styles.chevron} />
            </Pressable>
          )}
          <Text role="heading" style={pushed ? text.heading : text.title}>
            {title}
          </Text>
        </View>
      ) : null}
      {children}
    </View>
  );
}

const styles = StyleSheet.create({
  screen: { flex: 1, backgroundColor: colors.background },
  header: { height: 60, paddingHorizontal: 16, flexDirection: 'row', alignItems: 'center' },
  back: { width: 44, height: 44, marginLeft: -10, alignItems: 'center', justifyContent: 'center' },
  chevron: {
    width: 12,
    height: 12,
    borderLeftWidth: 2,
    borderBottomWidth: 2,
    borderColor: colors.ink,
    transform: [{ rotate: '45deg' }],
  },
});

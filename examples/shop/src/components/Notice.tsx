import { ActivityIndicator, StyleSheet, Text, View } from 'react-native';

import { colors, text } from '@/lib/theme';

import { Button } from './Button';

export function Notice({ title, detail }: { title: string; detail: string }) {
  return (
    <View style={styles.notice}>
      <Text style={text.heading}>{title}</Text>
      <Text style={text.caption}>{detail}</Text>
    </View>
  );
}

/** Stands in for a query's data while it loads, or after it has failed. */
export function Pending({ error, onRetry }: { error: Error | null; onRetry: () => void }) {
  if (!error) return <ActivityIndicator testID="loading" color={colors.accent} style={styles.notice} />;
  return (
    <View style={styles.notice}>
      <Text testID="load-error" role="alert" style={text.error}>
        {error.message}
      </Text>
      <Button testID="retry" title="Try again" secondary onPress={onRetry} />
    </View>
  );
}

const styles = StyleSheet.create({
  notice: { padding: 40, gap: 10, alignItems: 'center' },
});

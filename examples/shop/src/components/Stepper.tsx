import { Pressable, StyleSheet, Text, View } from 'react-native';

import { colors, text } from '@/lib/theme';

type Props = { value: number; min: number; onChange: (value: number) => void; testID: string };

export function Stepper({ value, min, onChange, testID }: Props) {
  return (
    <View style={styles.stepper}>
      <Pressable
        testID={`${testID}-minus`}
        role="button"
        aria-label="Decrease quantity"
        disabled={value <= min}
        onPress={() => onChange(value - 1)}
        style={[styles.step, value <= min && styles.disabled]}
      >
        <Text style={styles.sign}>−</Text>
      </Pressable>
      <Text testID={testID} style={[text.strong, styles.value]}>
        {value}
      </Text>
      <Pressable
        testID={`${testID}-plus`}
        role="button"
        aria-label="Increase quantity"
        onPress={() => onChange(value + 1)}
        style={styles.step}
      >
        <Text style={styles.sign}>+</Text>
      </Pressable>
    </View>
  );
}

const styles = StyleSheet.create({
  stepper: { flexDirection: 'row', alignItems: 'center' },
  step: {
    width: 36,
    height: 36,
    borderRadius: 18,
    alignItems: 'center',
    justifyContent: 'center',
    backgroundColor: colors.accentSoft,
  },
  disabled: { opacity: 0.4 },
  sign: { fontSize: 20, color: colors.accent },
  value: { minWidth: 32, textAlign: 'center' },
});

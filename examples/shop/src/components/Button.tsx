import { Pressable, StyleSheet, Text } from 'react-native';

import { colors } from '@/lib/theme';

type Props = {
  title: string;
  onPress: () => void;
  secondary?: boolean;
  disabled?: boolean;
  testID?: string;
};

export function Button({ title, secondary, disabled, ...props }: Props) {
  return (
    <Pressable
      {...props}
      role="button"
      disabled={disabled}
      style={({ pressed }) => [styles.button, secondary && styles.secondary, (pressed || disabled) && styles.dimmed]}
    >
      <Text style={[styles.title, secondary && styles.secondaryTitle]}>{title}</Text>
    </Pressable>
  );
}

const styles = StyleSheet.create({
  button: {
    height: 50,
    paddingHorizontal: 20,
    borderRadius: 14,
    alignItems: 'center',
    justifyContent: 'center',
    backgroundColor: colors.accent,
  },
  secondary: { backgroundColor: colors.accentSoft },
  dimmed: { opacity: 0.6 },
  title: { fontSize: 16, fontWeight: '600', color: colors.surface },
  secondaryTitle: { color: colors.accent },
});

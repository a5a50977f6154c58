import { StyleSheet, Text, TextInput, View, type TextInputProps } from 'react-native';

import { colors, text } from '@/lib/theme';

type Props = TextInputProps & { label?: string; error?: string };

export function Field({ label, error, ...props }: Props) {
  return (
    <View style={styles.field}>
      {label ? <Text style={text.caption}>{label}</Text> : null}
      <TextInput
        aria-label={label}
        autoCorrect={false}
        placeholderTextColor={colors.muted}
        style={[styles.input, error ? styles.invalid : null]}
        {...props}
      />
      {error ? <Text style={text.error}>{error}</Text> : null}
    </View>
  );
}

const styles = StyleSheet.create({
  field: { gap: 5 },
  input: {
    height: 46,
    paddingHorizontal: 14,
    borderRadius: 12,
    borderWidth: 1,
    borderColor: colors.border,
    backgroundColor: colors.surface,
    fontSize: 16,
    color: colors.ink,
  },
  invalid: { borderColor: colors.danger },
});

import { useState, type ReactNode } from 'react';
import { Pressable, StyleSheet, Text, TextInput, View, type PressableProps, type TextInputProps } from 'react-native';

import { apiOrigin } from '@/lib/origin';

export function Page({ children }: { children: ReactNode }) {
  return (
    <View testID="trap" style={styles.page}>
      {children}
    </View>
  );
}

type ButtonProps = Omit<PressableProps, 'style' | 'children'> & { title: string; color?: string };

export function Button({ title, color = '#cfe3ff', ...props }: ButtonProps) {
  return (
    <Pressable role="button" style={[styles.button, { backgroundColor: color }]} {...props}>
      <Text>{title}</Text>
    </Pressable>
  );
}

export function Input(props: TextInputProps & { ref?: React.Ref<TextInput> }) {
  return <TextInput autoCapitalize="none" autoCorrect={false} style={styles.input} {...props} />;
}

/** Shows `name: value`, under the id `out-name`. */
export function Out({ name, value }: { name: string; value: string | number | boolean }) {
  return <Text testID={`out-${name}`}>{`${name}: ${value}`}</Text>;
}

/** Gives the counters' texts, and a function that adds one to a counter. */
export function useCounters<Name extends string>(...names: Name[]) {
  const [counts, setCounts] = useState<Partial<Record<Name, number>>>({});
  const bump = (name: Name) => setCounts((current) => ({ ...current, [name]: (current[name] ?? 0) + 1 }));
  return [names.map((name) => <Out key={name} name={name} value={counts[name] ?? 0} />), bump] as const;
}

/** A still button, `add`, with its `count`. */
export function Counter() {
  const [counters, bump] = useCounters('count');
  return (
    <>
      {counters}
      <Button testID="add" title="Add" onPress={() => bump('count')} />
    </>
  );
}

export function range(count: number) {
  return Array.from({ length: count }, (_, index) => index + 1);
}

export function block(ms: number) {
  const end = Date.now() + ms;
  while (Date.now() < end);
}

export function apiUrl(path: string) {
  return `${apiOrigin}/api${path}`;
}

export function post(path: string, body: object) {
  return fetch(apiUrl(path), {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify(body),
  });
}

export const styles = StyleSheet.create({
  page: { flex: 1, padding: 16, paddingTop: 60, gap: 8, overflow: 'hidden', backgroundColor: 'white' },
  button: { height: 44, paddingHorizontal: 12, alignItems: 'center', justifyContent: 'center' },
  input: { height: 40, minWidth: 40, paddingHorizontal: 8, borderWidth: 1, borderColor: '#888' },
  row: { flexDirection: 'row', gap: 8 },
  box: { width: 120, height: 60, alignItems: 'center', justifyContent: 'center', backgroundColor: '#ffe2b8' },
  sheet: { position: 'absolute', left: 0, right: 0, bottom: 0, height: 300, padding: 16, backgroundColor: '#eee' },
});

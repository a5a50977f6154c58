import { router } from 'expo-router';
import { useState } from 'react';
import { ScrollView, Text } from 'react-native';

import { apiUrl, Button, Input, Out, Page, range } from '@/kit';

function useParts() {
  const [parts, setParts] = useState<string[]>([]);
  const add = (part: string) => setParts((known) => (known.includes(part) ? known : [...known, part]));
  return [parts.join(',') || 'none', add] as const;
}

function rows(name: string, count: number) {
  return range(count).map((row) => <Text key={row} style={{ height: 40 }}>{`${name} ${row}`}</Text>);
}

export default function ReplacedTrap() {
  const [part, setPart] = useState('first');
  const [scrolled, addScrolled] = useParts();
  const [typed, addTyped] = useParts();
  const [submitted, setSubmitted] = useState(false);
  const request = () => fetch(apiUrl('/slow?ms=300')).then((response) => response.json());
  const next = () => request().then(() => setPart('second'));
  return (
    <Page>
      <Out name="scrolled" value={scrolled} />
      <Out name="typed" value={typed} />
      <ScrollView testID="filling" style={{ flexGrow: 0, height: 50 }} scrollEventThrottle={16} onScroll={() => addScrolled('filling')}>
        {rows('Filled', part === 'first' ? 1 : 10)}
      </ScrollView>
      <Button testID="next" title="Next" onPress={next} />
      <Button testID="push" title="Push" onPress={() => request().then(() => router.push('/traps/stack-b'))} />
      <Input
        key={part}
        testID={part}
        autoFocus={submitted}
        blurOnSubmit={false}
        onChangeText={() => addTyped(part)}
        onSubmitEditing={() => {
          setSubmitted(true);
          next();
        }}
      />
      <ScrollView key={`${part} list`} style={{ flex: 1 }} scrollEventThrottle={16} onScroll={() => addScrolled(part)}>
        {rows(part === 'first' ? 'First' : 'Second', 40)}
      </ScrollView>
    </Page>
  );
}

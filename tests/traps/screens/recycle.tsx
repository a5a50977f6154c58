import { useLocalSearchParams } from 'expo-router';
import { useEffect, useState } from 'react';

import { Button, Out, Page } from '@/kit';

const ITEMS = ['Apple', 'Banana', 'Cherry'];

export default function RecycleTrap() {
  const { ms = '40' } = useLocalSearchParams<{ ms?: string }>();
  const [shift, setShift] = useState(0);
  const [pressed, setPressed] = useState<string[]>([]);
  useEffect(() => {
    const timer = setInterval(() => setShift((current) => current + 1), Number(ms));
    return () => clearInterval(timer);
  }, [ms]);
  // Keyed by slot, as in a recycling list: each node stays put while its item changes.
  return (
    <Page>
      <Out name="pressed" value={pressed.join(',') || 'none'} />
      {ITEMS.map((_, slot) => {
        const item = ITEMS[(slot + shift) % ITEMS.length];
        return (
          <Button key={slot} testID={`item-${item}`} title={item} onPress={() => setPressed((all) => [...all, item])} />
        );
      })}
    </Page>
  );
}

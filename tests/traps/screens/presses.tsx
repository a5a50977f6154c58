import { useRef } from 'react';

import { Button, Page, useCounters } from '@/kit';

const DOUBLE_TAP_MS = 300;

export default function PressesTrap() {
  const [counters, bump] = useCounters('presses', 'longs', 'taps', 'doubles');
  const lastTap = useRef(0);
  function tap() {
    bump('taps');
    const double = Date.now() - lastTap.current < DOUBLE_TAP_MS;
    if (double) bump('doubles');
    lastTap.current = double ? 0 : Date.now();
  }
  return (
    <Page>
      <Button testID="hold" title="Hold" onPress={() => bump('presses')} onLongPress={() => bump('longs')} />
      <Button testID="double" title="Double" onPress={tap} />
      {counters}
    </Page>
  );
}

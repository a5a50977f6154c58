import { useState } from 'react';

import { block, Input, Out, Page, useCounters } from '@/kit';

export default function SlowTypingTrap() {
  const [value, setValue] = useState('');
  const [counters, bump] = useCounters('changes');
  function change(text: string) {
    block(50);
    setValue(text);
    bump('changes');
  }
  return (
    <Page>
      <Input testID="input" value={value} onChangeText={change} />
      <Out name="value" value={value} />
      {counters}
    </Page>
  );
}

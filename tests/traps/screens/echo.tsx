import { useState } from 'react';

import { Input, Out, Page, useCounters } from '@/kit';

export default function EchoTrap() {
  const [value, setValue] = useState('');
  const [counters, bump] = useCounters('changes', 'keys');
  function change(text: string) {
    setValue(text);
    bump('changes');
  }
  return (
    <Page>
      <Input
        testID="input"
        placeholder="Type here"
        value={value}
        onChangeText={change}
        onKeyPress={() => bump('keys')}
      />
      <Out name="value" value={value} />
      {counters}
    </Page>
  );
}

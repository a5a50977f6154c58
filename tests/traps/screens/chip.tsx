import { useState } from 'react';

import { Button, Out, Page } from '@/kit';

export default function ChipTrap() {
  const [presses, setPresses] = useState(0);
  const [revealed, setRevealed] = useState(false);
  // The count is hidden at first, so that a press changes nothing but a colour.
  return (
    <Page>
      <Button
        testID="chip"
        title="Vegan"
        color={presses % 2 ? 'lightgreen' : 'lightgray'}
        onPress={() => setPresses((count) => count + 1)}
      />
      <Button testID="reveal" title="Reveal" onPress={() => setRevealed(true)} />
      {revealed && <Out name="count" value={presses} />}
    </Page>
  );
}

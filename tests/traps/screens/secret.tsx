import { useState } from 'react';
import { track } from 'squiggle-rn';
import { create } from 'zustand';

import { Button, Input, Out, Page, post, range, useCounters } from '@/kit';

// Never registered, so this store has to be found through the component's hooks.
const useDraft = create(() => ({ note: '' }));

export default function SecretTrap() {
  const note = useDraft((draft) => draft.note);
  const [shown, setShown] = useState(false);
  const [counters, bump] = useCounters('posts');
  function change(text: string) {
    useDraft.setState({ note: text });
    console.log(`typed ${text}`);
  }
  async function leak() {
    setShown(true);
    track('leaked', { note });
    // Signed links are credentials too, and a feed holds hundreds.
    for (const link of range(250)) console.debug(`/photo?signature=${link}-0123456789abcdef`);
    await (await post(`/echo?loose=${note}`, {})).json();
    await (await post(`/echo?note=${encodeURIComponent(note)}`, { note })).json();
    bump('posts');
  }
  function crash() {
    throw new Error(`Rejected ${note}`);
  }
  return (
    <Page>
      <Input testID="password" secureTextEntry value={note} onChangeText={change} />
      <Button testID="leak" title="Leak" onPress={leak} />
      <Button testID="throw" title="Throw" onPress={crash} />
      <Out name="length" value={note.length} />
      {counters}
      {shown && <Out name="shown" value={note} />}
    </Page>
  );
}

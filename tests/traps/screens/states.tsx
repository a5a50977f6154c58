import { useState } from 'react';
import { Pressable, Switch, Text } from 'react-native';

import { Button, Out, Page, styles, useCounters } from '@/kit';

export default function StatesTrap() {
  const [counters, bump] = useCounters('saves');
  const [enabled, setEnabled] = useState(false);
  const [wifi, setWifi] = useState(false);
  const [agreed, setAgreed] = useState(false);
  const [tab, setTab] = useState('One');
  return (
    <Page>
      <Pressable testID="save" disabled={!enabled} onPress={() => bump('saves')} style={styles.button}>
        <Text>Save</Text>
      </Pressable>
      <Button testID="enable" title="Enable" onPress={() => setEnabled(true)} />
      <Switch testID="wifi" aria-label="Wi-Fi" value={wifi} onValueChange={setWifi} />
      <Button testID="agree" role="checkbox" title="Agree" aria-checked={agreed} onPress={() => setAgreed(!agreed)} />
      {['One', 'Two'].map((name) => (
        <Button
          key={name}
          testID={`tab-${name}`}
          role="tab"
          title={name}
          aria-selected={tab === name}
          onPress={() => setTab(name)}
        />
      ))}
      {counters}
      <Out name="wifi" value={wifi} />
      <Out name="agreed" value={agreed} />
      <Out name="tab" value={tab} />
    </Page>
  );
}

import { useState } from 'react';
import { Text } from 'react-native';

import { apiUrl, Button, Out, Page } from '@/kit';

export default function SlowTrap() {
  const [status, setStatus] = useState('idle');
  async function load(path: string) {
    setStatus('loading');
    try {
      const response = await fetch(apiUrl(path));
      await response.json();
      setStatus(response.ok ? 'done' : 'failed');
    } catch {
      setStatus('offline');
    }
  }
  return (
    <Page>
      <Out name="status" value={status} />
      <Button testID="slow" title="Slow" onPress={() => load('/slow')} />
      <Button testID="slow-body" title="Slow body" onPress={() => load('/slow-body')} />
      <Button testID="fail" title="Fail" onPress={() => load('/fail?ms=400')} />
      <Button testID="hang" title="Hang" onPress={() => load('/slow?ms=60000')} />
      {status === 'failed' && <Text testID="error">Request failed</Text>}
    </Page>
  );
}

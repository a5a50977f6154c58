import { useRef, useState } from 'react';
import { Text } from 'react-native';

import { Input, Page } from '@/kit';

export default function DebounceTrap() {
  const [error, setError] = useState(false);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  function validate(email: string) {
    clearTimeout(timer.current);
    timer.current = setTimeout(() => setError(!email.includes('@')), 300);
  }
  return (
    <Page>
      <Input testID="email" placeholder="Email" onChangeText={validate} />
      {error && <Text testID="error">Invalid email</Text>}
    </Page>
  );
}

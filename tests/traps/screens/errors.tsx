import { useState } from 'react';

import { apiUrl, Button, Counter, Page } from '@/kit';

function boom(where: string): never {
  throw new Error(`Boom in ${where}`);
}

export default function ErrorsTrap() {
  const [broken, setBroken] = useState(false);
  if (broken) boom('render');
  return (
    <Page>
      <Button testID="handler" title="Handler" onPress={() => boom('handler')} />
      <Button testID="timer" title="Timer" onPress={() => setTimeout(() => boom('timer'), 100)} />
      <Button testID="promise" title="Promise" onPress={() => void Promise.resolve().then(() => boom('promise'))} />
      <Button
        testID="response"
        title="Response"
        onPress={() => void fetch(apiUrl('/slow?ms=150')).then(() => boom('response'))}
      />
      <Button testID="render" title="Render" onPress={() => setBroken(true)} />
      <Button testID="logged" title="Logged" onPress={() => console.error('Only logged')} />
      <Counter />
    </Page>
  );
}

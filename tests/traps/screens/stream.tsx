import { useEffect, useState } from 'react';

import { apiUrl, Counter, Out, Page } from '@/kit';

export default function StreamTrap() {
  const [streaming, setStreaming] = useState(false);
  useEffect(() => {
    const request = new XMLHttpRequest();
    request.open('GET', apiUrl('/stream'));
    request.onprogress = () => setStreaming(true);
    request.send();
    return () => request.abort();
  }, []);
  return (
    <Page>
      <Counter />
      <Out name="streaming" value={streaming} />
    </Page>
  );
}

import { useEffect } from 'react';

import { apiUrl, Counter, Page } from '@/kit';

export default function LongPollTrap() {
  useEffect(() => {
    const controller = new AbortController();
    async function poll() {
      for (;;) await (await fetch(apiUrl('/poll'), { signal: controller.signal })).json();
    }
    poll().catch(() => {});
    return () => controller.abort();
  }, []);
  return (
    <Page>
      <Counter />
    </Page>
  );
}

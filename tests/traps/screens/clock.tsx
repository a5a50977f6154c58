import { useEffect, useState } from 'react';

import { Counter, Out, Page } from '@/kit';

function Clock() {
  const [frames, setFrames] = useState(0);
  useEffect(() => {
    let request = requestAnimationFrame(function tick() {
      setFrames((count) => count + 1);
      request = requestAnimationFrame(tick);
    });
    return () => cancelAnimationFrame(request);
  }, []);
  return <Out name="frames" value={frames} />;
}

export default function ClockTrap() {
  return (
    <Page>
      <Counter />
      <Clock />
    </Page>
  );
}

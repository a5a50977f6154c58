import { useCallback, useEffect, useRef, useState } from 'react';

import { Button, Counter, Out, Page } from '@/kit';

export default function TimerTrap() {
  const [ticks, setTicks] = useState(0);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  const restart = useCallback(function renew() {
    clearTimeout(timer.current);
    timer.current = setTimeout(() => {
      setTicks((count) => count + 1);
      renew();
    }, 200);
  }, []);
  useEffect(() => {
    restart();
    return () => clearTimeout(timer.current);
  }, [restart]);
  return (
    <Page>
      <Counter />
      <Button testID="restart" title="Restart" onPress={restart} />
      <Out name="ticks" value={ticks} />
    </Page>
  );
}

import { useState } from 'react';
import { useColorScheme, useWindowDimensions } from 'react-native';

import { Button, Out, Page, post } from '@/kit';

export default function DeviceTrap() {
  const { width, height } = useWindowDimensions();
  const [answer, setAnswer] = useState('none');
  const ask = (question: () => Promise<string>) => () => {
    setAnswer('none');
    question().then(setAnswer, () => setAnswer('failed'));
  };
  const place = () =>
    new Promise<string>((resolve, reject) =>
      navigator.geolocation.getCurrentPosition(({ coords }) => resolve(`${coords.latitude} ${coords.longitude}`), reject),
    );
  const visit = async () => {
    localStorage.visits = Number(localStorage.visits ?? 0) + 1;
    return `visit ${localStorage.visits}`;
  };
  return (
    <Page>
      <Out name="scheme" value={useColorScheme() ?? 'none'} />
      <Out name="shape" value={width > height ? 'wide' : 'tall'} />
      <Out name="answer" value={answer} />
      <Button testID="locate" title="Locate" onPress={ask(place)} />
      <Button testID="ping" title="Ping" onPress={ask(async () => String((await post('/echo', {})).status))} />
      <Button testID="visit" title="Visit" onPress={ask(visit)} />
    </Page>
  );
}

import { useState } from 'react';
import { PanResponder, View } from 'react-native';

import { Out, Page } from '@/kit';

function directionOf(dx: number, dy: number) {
  if (Math.max(Math.abs(dx), Math.abs(dy)) < 30) return 'too short';
  if (Math.abs(dx) > Math.abs(dy)) return dx > 0 ? 'right' : 'left';
  return dy > 0 ? 'down' : 'up';
}

export default function SwipeTrap() {
  const [swiped, setSwiped] = useState('none');
  const [responder] = useState(() =>
    PanResponder.create({
      onMoveShouldSetPanResponder: () => true,
      onPanResponderRelease: (_event, { dx, dy }) => setSwiped(directionOf(dx, dy)),
    }),
  );
  return (
    <Page>
      <Out name="swiped" value={swiped} />
      <View testID="card" style={{ height: 300, backgroundColor: '#ffe2b8' }} {...responder.panHandlers} />
    </Page>
  );
}

import { useEffect, useState } from 'react';
import { StyleSheet, View } from 'react-native';

import { Button, Page, useCounters } from '@/kit';

export default function BannerTrap() {
  const [counters, bump] = useCounters('edits', 'banners');
  const [shown, setShown] = useState(true);
  useEffect(() => {
    if (!shown) return;
    const timer = setTimeout(() => setShown(false), 1500);
    return () => clearTimeout(timer);
  }, [shown]);
  return (
    <Page>
      <View>
        <Button testID="edit" title="Edit" onPress={() => bump('edits')} />
        {shown && (
          <View style={StyleSheet.absoluteFill}>
            <Button testID="banner" title="New message" color="gold" onPress={() => bump('banners')} />
          </View>
        )}
      </View>
      <Button testID="show-banner" title="Show banner" onPress={() => setShown(true)} />
      {counters}
    </Page>
  );
}

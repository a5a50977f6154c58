import { useState } from 'react';

import { Button, Out, Page } from '@/kit';

function priceEveryBasket(baskets: number) {
  let sum = 0;
  for (let basket = 0; basket < baskets; basket++) sum = (sum + Math.sin(basket) * Math.cos(sum)) % 97;
  return sum;
}

function warmTheCache(entries: number) {
  let sum = 0;
  for (let entry = 0; entry < entries; entry++) sum = (sum + Math.cos(entry) * Math.sin(sum)) % 89;
  return sum;
}

export default function HotTrap() {
  const [price, setPrice] = useState('none');
  const [cache, setCache] = useState('none');
  return (
    <Page>
      <Button testID="price" title="Price" onPress={() => setPrice(priceEveryBasket(6e6) < 97 ? 'done' : 'wrong')} />
      <Button testID="warm" title="Warm" onPress={() => setCache(warmTheCache(2e6) < 89 ? 'done' : 'wrong')} />
      <Out name="price" value={price} />
      <Out name="cache" value={cache} />
    </Page>
  );
}

import { useState } from 'react';

import { Button, Out, Page } from '@/kit';

class LeakedReceipt {
  item: number;
  price: number;
  tax: number;
  paid: boolean;
  constructor(item: number) {
    this.item = item;
    this.price = 2 * item;
    this.tax = 3 * item;
    this.paid = false;
  }
}

const receiptArchive: LeakedReceipt[] = [];

export default function LeakTrap() {
  const [kept, setKept] = useState(0);
  function leak() {
    for (let item = 0; item < 50_000; item++) receiptArchive.push(new LeakedReceipt(item));
    setKept(receiptArchive.length);
  }
  return (
    <Page>
      <Button testID="leak" title="Leak" onPress={leak} />
      <Out name="kept" value={kept} />
    </Page>
  );
}

import { createContext, useState } from 'react';
import { createStore } from 'zustand';

import { Button, Page } from '@/kit';

const DraftContext = createContext<unknown>(null);

function Editor() {
  const [store] = useState(() => createStore(() => ({ draft: 'unsaved' })));
  return <DraftContext value={store} />;
}

export default function ScopedStoreTrap() {
  const [open, setOpen] = useState(true);
  return (
    <Page>
      <Button testID="close" title="Close" onPress={() => setOpen(false)} />
      {open && <Editor />}
    </Page>
  );
}

import { useState } from 'react';

import { Input, Out, Page } from '@/kit';

export default function InputsTrap() {
  const [short, setShort] = useState('');
  const [notes, setNotes] = useState('');
  const [uncontrolled, setUncontrolled] = useState('draft');
  const [upper, setUpper] = useState('');
  const [submitted, setSubmitted] = useState('none');
  return (
    <Page>
      <Input testID="short" maxLength={5} value={short} onChangeText={setShort} />
      <Out name="short" value={short} />
      <Input testID="locked" editable={false} value="fixed" />
      <Input testID="notes" multiline value={notes} onChangeText={setNotes} />
      <Out name="lines" value={notes.split('\n').length} />
      <Input testID="uncontrolled" defaultValue="draft" onChangeText={setUncontrolled} />
      <Out name="uncontrolled" value={uncontrolled} />
      <Input testID="upper" value={upper} onChangeText={(text) => setUpper(text.toUpperCase())} />
      <Out name="upper" value={upper} />
      <Input
        testID="query"
        aria-label="Query"
        placeholder="Search"
        onSubmitEditing={(event) => setSubmitted(event.nativeEvent.text)}
      />
      <Out name="submitted" value={submitted} />
    </Page>
  );
}

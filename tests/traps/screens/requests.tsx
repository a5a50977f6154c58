import { useState } from 'react';

import { apiUrl, Button, Out, Page } from '@/kit';

const AUTHORIZATION = 'Bearer hdr-9f8e7d6c5b4a3210';
const PATH = '/echo?page=2&access_token=url-0a1b2c3d4e5f6789';
const BODY = JSON.stringify({ note: 'hello', apiKey: 'key-5e6f7a8b9c0d1234' });

export default function RequestsTrap() {
  const [status, setStatus] = useState({ fetch: 0, xhr: 0 });
  async function sendFetch() {
    const response = await fetch(apiUrl(PATH), {
      method: 'POST',
      headers: { Authorization: AUTHORIZATION, 'Content-Type': 'application/json' },
      body: BODY,
    });
    await response.json();
    setStatus((current) => ({ ...current, fetch: response.status }));
  }
  function sendXhr() {
    const request = new XMLHttpRequest();
    request.open('GET', apiUrl(PATH));
    request.setRequestHeader('Authorization', AUTHORIZATION);
    request.onload = () => setStatus((current) => ({ ...current, xhr: request.status }));
    request.send();
  }
  return (
    <Page>
      <Button testID="fetch" title="Fetch" onPress={sendFetch} />
      <Button testID="xhr" title="XHR" onPress={sendXhr} />
      <Out name="fetch" value={status.fetch} />
      <Out name="xhr" value={status.xhr} />
    </Page>
  );
}

import { useState } from 'react';

import { apiUrl, Button, Out, Page } from '@/kit';

const URL = apiUrl('/echo?q=caf%C3%A9');

async function viaFetch(init?: RequestInit) {
  try {
    const response = await fetch(URL, init);
    return `${response.status} ${response.headers.get('X-Kind')} ${await response.text()}`;
  } catch (error) {
    return (error as Error).name;
  }
}

function viaXhr(prepare?: (request: XMLHttpRequest) => void, afterwards?: (request: XMLHttpRequest) => void) {
  return new Promise<string>((resolve) => {
    const request = new XMLHttpRequest();
    request.open('GET', URL);
    prepare?.(request);
    request.onload = () => {
      const { response, responseType, status } = request;
      const body = responseType === 'json' ? response.name : responseType ? (response.size ?? response.byteLength) : request.responseText;
      resolve(`${status} ${request.getResponseHeader('X-Kind')} ${body}`);
    };
    request.onerror = request.ontimeout = request.onabort = (event) => resolve(event.type);
    request.send();
    afterwards?.(request);
  });
}

function abortedFetch() {
  const controller = new AbortController();
  const outcome = viaFetch({ signal: controller.signal });
  controller.abort();
  return outcome;
}

const WAYS = {
  fetch: () => viaFetch(),
  post: () => viaFetch({ method: 'POST', body: '{}' }),
  abortedFetch,
  xhr: () => viaXhr(),
  json: () => viaXhr((request) => (request.responseType = 'json')),
  blob: () => viaXhr((request) => (request.responseType = 'blob')),
  bytes: () => viaXhr((request) => (request.responseType = 'arraybuffer')),
  timeout: () => viaXhr((request) => (request.timeout = 20)),
  abortedXhr: () => viaXhr(undefined, (request) => request.abort()),
};

export default function MockedTrap() {
  const [outcome, setOutcome] = useState('none');
  return (
    <Page>
      <Out name="got" value={outcome} />
      {Object.entries(WAYS).map(([name, send]) => (
        <Button key={name} testID={name} title={name} onPress={async () => setOutcome(`${name} ${await send()}`)} />
      ))}
    </Page>
  );
}

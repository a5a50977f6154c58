import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

import { assertLoopback } from './modules/http.mjs';

const ENTRIES = ['/.expo/.virtual-metro-entry.bundle', '/index.bundle'];

async function fromMetro({ bundle, platform }) {
  assertLoopback(bundle);
  const query = `?platform=${platform}&dev=true&lazy=true&minify=false`;
  const urls = new URL(bundle).pathname === '/' ? ENTRIES.map((entry) => new URL(entry + query, bundle).href) : [bundle];
  let refusal;
  for (const url of urls) {
    const response = await fetch(url).catch(() => {
      throw new Error(`Could not connect to development server at ${url}`);
    });
    const code = await response.text();
    if (response.ok) return { url, code };
    refusal = code;
    if (response.status !== 404) break;
  }
  throw new Error(refusal);
}

async function expoConfig({ bundle, platform, project }) {
  const file = project && join(project, 'app.json');
  if (file && existsSync(file)) return JSON.parse(readFileSync(file, 'utf8')).expo ?? null;
  if (!/^http/.test(bundle)) return null;
  const response = await fetch(new URL('/', bundle), { headers: { 'expo-platform': platform, accept: 'application/json' } });
  // A bare app's Metro has no manifest.
  const manifest = await response.json().catch(() => null);
  return manifest?.extra?.expoClient ?? null;
}

/** The code, where it came from, and what a build would have baked in beside it. */
export async function loadBundle(host) {
  const { url, code } = /^http/.test(host.bundle)
    ? await fromMetro(host)
    : { url: pathToFileURL(resolve(host.bundle)).href, code: readFileSync(host.bundle, 'utf8') };
  // The native half of an app is built from the same release as its JavaScript.
  const declared = /major ?[:=] ?(0)\b[^]{0,400}?minor ?[:=] ?(\d+)[^]{0,400}?patch ?[:=] ?(\d+)/.exec(code)?.slice(1);
  const [major, minor, patch] = process.env.HOST_REACT_NATIVE?.split('.') ?? declared ?? [];
  const version = { major: Number(major), minor: Number(minor), patch: Number(patch), prerelease: null };
  return { url, code, version, expo: await expoConfig(host) };
}

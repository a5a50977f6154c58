// Remembers secrets and masks them in any text that is about to leave the app.
import { REDACTED, type Learned } from '../wire';

interface Secret {
  text: string;
  /** Its place in Python's list. Python can read such a mask back, so masking never changes a verdict. */
  index?: number;
  /** The shortest beginning of it that is masked too. */
  shortestPrefix: number;
  told?: boolean;
}

const HEAD = 4;
const TOKEN_PREFIX = 12;
const MOST_LEARNED = 200;
const WORD = /[A-Za-z0-9]/;

let shared: Secret[] = [];
/** Kept apart, so that a feed of signed links cannot push a password out. */
const learned: Record<'encoded' | 'typed' | 'found', Secret[]> = { encoded: [], typed: [], found: [] };
let all: Secret[] = [];
/** What a secure input holds while that is still too short to look for inside other text. */
let beginning = '';
let heads: RegExp | null = null;
let changed: () => void = () => {};

export function onSecretsChanged(listener: () => void): void {
  changed = listener;
}

function rebuild(): void {
  all = [...shared, ...Object.values(learned).flat()];
  const starts = all.map((each) => each.text.slice(0, HEAD).replace(/[^\w]/g, escapeUnit));
  heads = starts.length ? new RegExp([...new Set(starts)].join('|'), 'g') : null;
  changed();
}

function escapeUnit(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** How a secret looks inside a URL, a form or JSON text, and once the app has tidied it, as a card number is. */
function encodings(text: string): string[] {
  const inUrl = encodeURIComponent(wellFormed(text));
  const inForm = inUrl.replace(/%20/g, '+').replace(/[!'()~]/g, (each) => `%${each.charCodeAt(0).toString(16).toUpperCase()}`);
  // What axios leaves unescaped, and what a browser makes of text that was put in a URL as it is.
  const byAxios = inUrl.replace(/%(3A|24|2C|5B|5D)/g, decodeURIComponent).replace(/%20/g, '+');
  const byBrowser = wellFormed(text).replace(/[^!-~]+|["<>]/g, encodeURIComponent).replace(/'/g, '%27');
  const inUrls = [inUrl, inForm, byAxios, byBrowser, encodeURI(wellFormed(text))];
  const tidied = [text.trim(), text.replace(/[\s-]/g, '')].filter((each) => each.length >= HEAD);
  return [...new Set([...inUrls, JSON.stringify(text).slice(1, -1), ...tidied])].filter((each) => each !== text);
}

function remember(kind: 'typed' | 'found', texts: string[], shortestPrefix: number): boolean {
  const fresh = texts.filter((text) => !learned[kind].some((each) => each.text.startsWith(text)));
  const kept = learned[kind].filter((each) => !fresh.some((text) => text.startsWith(each.text)));
  learned[kind] = [...kept, ...fresh.map((text) => ({ text, shortestPrefix }))].slice(-MOST_LEARNED);
  return fresh.length > 0;
}

/** Returns whether any is new. */
export function share(texts: string[]): boolean {
  if (texts.length === shared.length && texts.every((text, index) => text === shared[index].text)) return false;
  shared = texts.map((text, index) => ({ text, index, shortestPrefix: HEAD }));
  learned.encoded = texts.filter((text) => text.length >= HEAD).flatMap(encodings).map((text) => ({ text, shortestPrefix: HEAD }));
  rebuild();
  return true;
}

export function learnTyped(text: string): void {
  beginning = text.length < HEAD ? text : '';
  if (beginning || !text || shared.some((each) => each.text.startsWith(text))) return;
  if (remember('typed', [text, ...encodings(text)], HEAD)) rebuild();
}

/** Form errors also live under keys such as `password`, so only what looks like a credential is followed. */
export function learnCredential(value: string): void {
  const text = value.replace(/^(bearer|basic|token) /i, '');
  const plainWord = /^[A-Za-z_.]{1,19}$/.test(text);
  if (text.length < 8 || /\s/.test(text) || plainWord) return;
  if (remember('found', [text, ...encodings(text)], TOKEN_PREFIX)) rebuild();
}

/** For scrubbing a heap snapshot. `whole` holds this module's own strings that give a beginning away. */
export function knownSecrets(): { texts: string[]; whole: string[] } {
  return { texts: all.map((each) => each.text), whole: [beginning, heads?.source ?? ''] };
}

/** What Python has yet to hear of. It needs them to mask what it recorded before they were known. */
export function untoldSecrets(): Learned[] {
  return all
    .filter((each) => each.index === undefined && !each.told)
    .map((each) => {
      each.told = true;
      return { type: 'learned', texts: [wellFormed(each.text)], shortest: each.shortestPrefix };
    });
}

function mask(secret: Secret | undefined, length: number): string {
  return secret?.index === undefined ? REDACTED : `‹secret ${secret.index}:${length}›`;
}

/** How much of `secret` stands at `at`, or 0 where that is only a piece of some other word. */
function lengthAt(text: string, at: number, secret: Secret): number {
  let length = 0;
  while (length < secret.text.length && text[at + length] === secret.text[length]) length++;
  const whole = length === secret.text.length;
  if (whole && length >= HEAD) return length;
  const apart = !WORD.test(text[at - 1] ?? '') && !WORD.test(text[at + length] ?? '');
  return (whole || length >= secret.shortestPrefix) && (apart || length >= TOKEN_PREFIX) ? length : 0;
}

export function scrub(given: string): string {
  const text = wellFormed(given);
  if (beginning && text === beginning) return mask(shared.find((each) => each.text.startsWith(text)), text.length);
  if (!heads) return text;
  let result = '';
  let copied = 0;
  heads.lastIndex = 0;
  for (let found = heads.exec(text); found; found = heads.exec(text)) {
    let best: Secret | undefined;
    let longest = 0;
    for (const secret of all) {
      const length = lengthAt(text, found.index, secret);
      if (length > longest) [best, longest] = [secret, length];
    }
    if (best) {
      result += text.slice(copied, found.index) + mask(best, longest);
      copied = found.index + longest;
    }
    heads.lastIndex = found.index + Math.max(longest, 1);
  }
  return result + text.slice(copied);
}

export function scrubDeep(value: unknown): unknown {
  if (typeof value === 'string') return scrub(value);
  if (typeof value === 'number') return heads && shared.some((each) => each.text.length >= HEAD && each.text === `${value}`) ? REDACTED : value;
  if (Array.isArray(value)) return value.map(scrubDeep);
  if (!value || typeof value !== 'object') return value;
  const copy: Record<string, unknown> = {};
  for (const key in value) copy[scrub(key)] = scrubDeep((value as Record<string, unknown>)[key]);
  return copy;
}

const SURROGATE = /[\ud800-\udfff]/;

/** Text cut in the middle of an emoji is not valid JSON for a strict reader. */
function wellFormed(text: string): string {
  if (!SURROGATE.test(text)) return text;
  return text.replace(/[\ud800-\udbff][\udc00-\udfff]|[\ud800-\udfff]/g, (unit) => (unit.length === 2 ? unit : '\ufffd'));
}

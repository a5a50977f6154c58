// Turns the app's values into bounded JSON, without what sits under a secret-looking key.
import { type Change, ELIDED, REDACTED } from '../wire';
import { learnCredential } from './secrets';

const SECRET_KEY =
  /(^|_)(pass(word|wd|code|phrase)?s?|pwd|secrets?|tokens?|jwt|bearer|authorization|cookies?|credentials?|cv[vc]2?|pin|otp|ssn|mnemonic|signature|(api|access|secret|private|session|auth)_?key|session_?id|card_?number|(access|auth|refresh|id)token)(_(hash|value|confirm|confirmation|code|\d+))?$/;
const SECRET_IN_URL = /^(key|sig|code|auth|sid|session)$/i;
const MOST_VALUES = 20_000;
const DEEPEST = 16;
const LONGEST_TEXT = 8000;

const verdicts = new Map<string, boolean>();

export function isSecretKey(key: string): boolean {
  let verdict = verdicts.get(key);
  if (verdict === undefined) {
    verdict = SECRET_KEY.test(key.replace(/([a-z0-9])([A-Z])/g, '$1_$2').replace(/[-. [\]]+/g, '_').replace(/_$/, '').toLowerCase());
    if (verdicts.size > 5000) verdicts.clear();
    verdicts.set(key, verdict);
  }
  return verdict;
}

function redact(value: string): string {
  learnCredential(value);
  return REDACTED;
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Redacts the credentials in a URL, a form body, or JSON inside any other text. */
export function redactText(text: string): string {
  if (!/[=@"]|bearer /i.test(text)) return text;
  return text
    .replace(/(:\/\/[^\s/:@]*:)([^\s/@]+)@/g, (_, head: string, value: string) => `${head}${redact(decode(value))}@`)
    .replace(/(^|[?&#;\s])([\w.%[\]-]{1,60})=([^&#\s"']+)/g, (whole, lead: string, key: string, value: string) =>
      isSecretKey(decode(key)) || (/[?&#]/.test(lead) && SECRET_IN_URL.test(key) && value.length >= 12)
        ? `${lead}${key}=${redact(decode(value))}`
        : whole,
    )
    .replace(/"([\w.-]{1,60})"(\s*:\s*)"((?:[^"\\]|\\.)+)"/g, (whole, key: string, colon: string, value: string) =>
      isSecretKey(key) ? `"${key}"${colon}"${redact(value)}"` : whole,
    )
    .replace(/\b(Bearer )([\w.~+/=-]{8,})/g, (_, head: string, value: string) => head + redact(value));
}

function copy(value: unknown, secret: boolean, path: unknown[], budget: { left: number }): unknown {
  budget.left--;
  switch (typeof value) {
    case 'string':
      if (secret && value) return redact(value);
      return value.length > LONGEST_TEXT ? ELIDED : redactText(value);
    case 'number':
    case 'bigint':
      if (secret) return REDACTED;
      return typeof value === 'number' && Number.isFinite(value) ? value : String(value);
    case 'boolean':
      return value;
    case 'object':
      break;
    default:
      return undefined;
  }
  if (value === null) return null;
  if (value instanceof Date) return value.toJSON();
  if (value instanceof Error) return redactText(String(value));
  const opaque = '$$typeof' in value || 'nodeType' in value || ArrayBuffer.isView(value);
  if (opaque || budget.left < 0 || path.length >= DEEPEST || path.includes(value)) return ELIDED;
  const inside = [...path, value];
  if (Array.isArray(value) || value instanceof Set) {
    const items: unknown[] = Array.isArray(value) ? value : [...value];
    return items.length > budget.left ? ELIDED : items.map((item) => copy(item, secret, inside, budget) ?? null);
  }
  const entries: [unknown, unknown][] = value instanceof Map ? [...value] : Object.entries(value);
  if (entries.length > budget.left) return ELIDED;
  const result: Record<string, unknown> = {};
  for (const [key, item] of entries) {
    const plain = copy(item, secret || isSecretKey(String(key)), inside, budget);
    if (plain !== undefined) result[String(key)] = plain;
  }
  return result;
}

export function plainValue(value: unknown, secret = false, most = MOST_VALUES): unknown {
  try {
    return copy(value, secret, [], { left: most });
  } catch {
    // A getter threw, or a proxy was revoked.
    return ELIDED;
  }
}

function isPlain(value: unknown): value is Record<string, unknown> {
  return !!value && typeof value === 'object' && Object.getPrototypeOf(value) === Object.prototype;
}

export function below(key: string, paths: string[][]): string[][] {
  return paths.filter((path) => path[0] === key).map((path) => path.slice(1));
}

/** `value` with the collections that no path leads into left out, since copying a large state is slow. */
export function along(value: unknown, paths: string[][]): unknown {
  if (!paths.length) return isPlain(value) || [Array, Map, Set].some((kind) => value instanceof kind) ? ELIDED : value;
  if (!isPlain(value) || paths.some((path) => !path.length)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, isSecretKey(key) ? item : along(item, below(key, paths))]));
}

/** What differs between two states. What they share by reference is not looked at. */
export function changesBetween(before: unknown, after: unknown, path: string[] = []): Change[] {
  if (Object.is(before, after) || typeof after === 'function') return [];
  if (path.length < DEEPEST / 2) {
    if (isPlain(before) && isPlain(after)) {
      const gone = Object.keys(before).filter((key) => !(key in after));
      return [
        ...gone.map((key) => ({ path: [...path, key], removed: true })),
        ...Object.keys(after).flatMap((key) => changesBetween(before[key], after[key], [...path, key])),
      ];
    }
    if (Array.isArray(before) && Array.isArray(after) && before.length === after.length) {
      const differing = [...after.keys()].filter((index) => before[index] !== after[index]);
      if (differing.length <= 8) return differing.flatMap((at) => changesBetween(before[at], after[at], [...path, `${at}`]));
    }
  }
  return [{ path, value: plainValue(after, path.some(isSecretKey)) ?? null }];
}

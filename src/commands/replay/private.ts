// Replaces what is private in an event, for printing it and for storing it.
import { homedir } from 'node:os';
import { basename } from 'node:path';
import { ZERO_ID } from '../../agents/events.js';
import { mapStrings, stringsIn, type Fields } from '../../base/fields.js';
import { capped } from '../../base/quoting.js';
import { escapeRegex } from '../../base/regex.js';
import { filledIn, knownSecrets, secretsIn } from '../../base/secret-spans.js';
import { TOKEN_PREFIX } from '../../base/secret-text.js';
import { PLACES } from '../../sandbox/spec.js';

const PREFIX = new RegExp(`^(?:${TOKEN_PREFIX})`);
const HOMES = /(?:\/(?:home|Users)\/|\\Users\\)([^\s/\\"':]+)/g;
// These hold names that the agent or hookgold chose.
const NOT_PRIVATE = /^(?:hook_event_name|tool_name|timestamp)$/;
const DEEPEST = 50;

/** What is kept of an event until it is masked. A secret that the cut goes through is dropped. */
export function shortened(input: Fields): Fields {
  return mapStrings(input, (text) => capped(text).replace(/\S{1,200}(?=… \(\d+ more characters\)$)/, ''));
}

/** For printing: each secret becomes three stars. */
export async function masked(inputs: Fields[]): Promise<Fields[]> {
  const known = await knownSecrets(inputs.flatMap((input) => stringsIn(input, DEEPEST)));
  return inputs.map((input) => {
    const own = [...known, ...filledIn(input)];
    return mapStrings(input, (text, key) => replaceSecrets(text, key, own, () => '***'));
  });
}

/** For storing: secrets, ids, addresses and the names of users are replaced by values of the same shape. */
export async function scrubbed(input: Fields): Promise<Fields> {
  const known = [...(await knownSecrets(stringsIn(input, DEEPEST))), ...filledIn(input)];
  const homes = [...JSON.stringify(input).matchAll(HOMES)].map(([, name = '']) => name);
  const names = [...homes, basename(homedir()), process.env.USER ?? ''].filter(
    (name) => name.length > 2 && !['user', 'root', 'home'].includes(name),
  );
  const own =
    names.length > 0
      ? new RegExp(`(?<![A-Za-z\\d])(?:${names.map(escapeRegex).join('|')})(?![A-Za-z\\d])`, 'g')
      : /(?!)/g;
  return mapStrings(input, (text, key) =>
    replaceSecrets(text, key, known, sameShape)
      .replaceAll(/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi, ZERO_ID)
      .replaceAll(
        /(?<![\w.+-])(?!git@)[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}/gi,
        (address, at: number, whole: string) =>
          /[:/]/.test(whole.charAt(at - 1)) ? address : 'user@example.com',
      )
      .replaceAll(HOMES, PLACES.home)
      .replaceAll(own, 'user'),
  );
}

// A token's prefix stays, since it says what kind of secret stood there.
function replaceSecrets(
  text: string,
  key: string,
  known: string[],
  replace: (secret: string) => string,
): string {
  if (NOT_PRIVATE.test(key)) return text;
  const isSecret = new Uint8Array(text.length + 1);
  for (const [start, end] of secretsIn(text, key, known)) isSecret.fill(1, start, end);
  let [result, end] = ['', 0];
  for (let start = isSecret.indexOf(1); start >= 0; start = isSecret.indexOf(1, end)) {
    result += text.slice(end, start);
    end = isSecret.indexOf(0, start);
    const secret = text.slice(start, end);
    const [prefix = ''] = PREFIX.exec(secret) ?? [];
    result += secret === ZERO_ID ? secret : prefix + replace(secret.slice(prefix.length));
  }
  return result + text.slice(end);
}

// It keeps the length, and the kind of each character, and nothing else.
function sameShape(secret: string): string {
  return secret.replaceAll(/[\p{L}\d]/gu, (character, at: number) => {
    if (/\d/.test(character)) return `${at % 10}`;
    const letter = 'abcdef'.charAt(at % 6);
    return character === character.toLowerCase() ? letter : letter.toUpperCase();
  });
}

import { homedir } from 'node:os';
import { basename } from 'node:path';
import { ZERO_ID } from '../../agents/events.js';
import { mapStrings, type Fields } from '../../base/fields.js';
import { capped } from '../../base/quoting.js';
import { escapeRegex } from '../../base/regex.js';
import { PLACES } from '../../sandbox/spec.js';

// What is private in an event, and values of the same shape to stand for it.

const NAMED = String.raw`(?:pass(?:word|wd|phrase)|pwd|secret|token|api[_-]?key|access[_-]?key|private[_-]?key|credentials?|auth)`;
const PREFIXES = String.raw`A[KS]IA|AIza|gh[pousr]_|github_pat_|gl(?:pat|rt)-|sk-(?:ant-[a-z]+\d\d-|ant-|proj-)?|[sr]k_(?:live|test)_|whsec_|xox[a-z]-|xapp-|npm_|pypi-|hf_|SG\.|ya29\.|eyJ`;
const VALUE = String.raw`(?<=")[^"\n]{4,}(?=")|(?<=')[^'\n]{4,}(?=')|[^\s"'$&;|\\,)(<{\[][^\s"'&;|\\,)]{3,}`;
// In each, the group is the secret, and what stands before it stays.
const SECRETS = [
  /-----BEGIN [A-Z ]*PRIVATE KEY-----([^]*?)(?=-----END|$)/g,
  new RegExp(String.raw`\b(?:${PREFIXES})([\w./+=-]{12,})`, 'g'),
  /\b(?:Bearer|Basic|token) +([\w./+=~-]{8,})/gi,
  /:\/\/[^\s/:@]*:([^\s/]+)(?=@)/g,
  /hooks\.slack\.com\/services\/([\w/]+)/g,
  /(?:\b(?:mysql\w*|sshpass|docker login)\b[^\n|;&]{0,200}? -p ?["']?|(?:\s-u|--user)[ =]["']?[^\s:]+:)([^\s"']+)/g,
  new RegExp(
    String.raw`(?:${NAMED}(?:[_-]?(?:key|id|base))?\\?["']?(?:\s?[=:]\s?| is )|--${NAMED} |_KEY=)\\?["']?(${VALUE})`,
    'gi',
  ),
  // Anything long that looks random, such as a key of an unknown kind, a hash or an id.
  /(?<![\w+-])((?=[\w+-]{0,60}\d[\w+-]{0,60}\d)(?![\w+-]*[a-z]{3}[-_][a-z]{3})[\w+-]{24,}={0,2})/g,
];
const PREFIX = new RegExp(`^(?:${PREFIXES})`);
const OF_SECRET = new RegExp(`${NAMED}$|^authorization$|^cookie$`, 'i');
const HOMES = /(?:\/(?:home|Users)\/|\\Users\\)([^\s/\\"':]+)/g;

/** For printing. */
export function masked(input: Fields): Fields {
  return mapStrings(input, (text, key) => replaceSecrets(capped(text), key, () => '***'));
}

/** For storing: secrets, ids, addresses and the names of users are replaced. */
export function scrubbed(input: Fields): Fields {
  const homes = [...JSON.stringify(input).matchAll(HOMES)].map(([, name = '']) => name);
  const names = [...homes, basename(homedir()), process.env.USER ?? ''].filter(
    (name) => name.length > 2 && !['user', 'root', 'home'].includes(name),
  );
  const own =
    names.length > 0
      ? new RegExp(`(?<![A-Za-z\\d])(?:${names.map(escapeRegex).join('|')})(?![A-Za-z\\d])`, 'g')
      : /(?!)/g;
  return mapStrings(input, (text, key) =>
    replaceSecrets(text, key, sameShape)
      .replaceAll(/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi, ZERO_ID)
      .replaceAll(
        /(?<![\w.+-])(?!git@)[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}/gi,
        (address, at: number, whole: string) => (whole[at - 1] === ':' ? address : 'user@example.com'),
      )
      .replaceAll(HOMES, PLACES.home)
      .replaceAll(own, 'user'),
  );
}

function replaceSecrets(text: string, key: string, replace: (secret: string) => string): string {
  if (OF_SECRET.test(key)) return replace(text);
  const inPlace = (whole: string, secret: string): string => {
    const kept = whole.length - secret.length + (PREFIX.exec(secret)?.[0].length ?? 0);
    return secret.startsWith(ZERO_ID) ? whole : whole.slice(0, kept) + replace(whole.slice(kept));
  };
  return SECRETS.reduce((rest, pattern) => rest.replaceAll(pattern, inPlace), text);
}

// It keeps the length, and the kind of each character, and nothing else.
function sameShape(secret: string): string {
  return secret.replaceAll(/[\p{L}\d]/gu, (character, at: number) => {
    if (/\d/.test(character)) return `${at % 10}`;
    const letter = 'abcdef'.charAt(at % 6);
    return character === character.toLowerCase() ? letter : letter.toUpperCase();
  });
}

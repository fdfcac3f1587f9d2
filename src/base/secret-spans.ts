// Where secrets stand in the text of an event. Hiding a harmless word costs little, so doubt means yes.
import { textOf } from './fields.js';
import { PRIVATE_KEY, SECRET_NAME, TOKEN_PREFIX } from './secret-text.js';

/** The start and the end of a secret in a text. */
export type Span = [number, number];

// One word of a shell, without its quotes. A variable is no secret.
const WORD = String.raw`\\?["']?((?<=")(?:[^"\\\n]|\\[^"])+|(?<=')[^'\n]+|[^\s"'$&;|\\,)(<{\[-][^\s"']*)`;
// Some more of the same command.
const MORE = String.raw`(?:[^\n|;&]|\\\n){0,300}?`;

/** For each short flag, the commands to which it gives a password. */
const PASSWORD_FLAGS = {
  p: String.raw`mysql\w*|mariadb[\w-]*|sshpass|login|mongo\w*|7za?|u?n?rar|useradd|usermod|cqlsh|cypher-shell|\w*keychain|svn`,
  P: String.raw`sqlcmd|bcp|osql|isql|(?:un)?zip|ipmitool|mosquitto_\w+|ssh-keygen`,
  a: String.raw`(?:redis|valkey)-\w+`,
  w: String.raw`ldap\w+|security`,
  k: 'openssl',
  N: 'ssh-keygen',
  b: 'curl|secret',
};
const READS_PASSWORD = String.raw`sudo\b[^\n|;&]*? -\w*S|-stdin|--with-token|passwd|passphrase|\b(?:login|secret|secrets|su|kinit|gpg|vault|cryptsetup|base64|op|bw)\b`;
// These take a password as a plain argument, so all of their arguments go.
const TAKES_PASSWORD = String.raw`htpasswd|wpa_passphrase|mkpasswd|openssl passwd|vault (?:login|kv put|write|operator unseal)|net use(?:r)?|(?:add_user|change_password)|secrets? (?:set|put|create|add)|dscl`;

// In each, the group is the secret.
const PATTERNS = [
  new RegExp(`${PRIVATE_KEY}([^]*?)(?=-----END|$)`, 'dg'),
  new RegExp(String.raw`\b(?:${TOKEN_PREFIX})([\w./+=-]{12,})`, 'dg'),
  /hooks\.slack\.com\/services\/([\w/]+)/dg,
  /:\/\/(?:[^\s/:@]*:|(?!git@))([^\s/]+)(?=@)/dg,
  /[?&](?:key|sig|signature|code|session\w*|sid)=([^\s"'&]+)/dgi,
  /\b(?:(?:Set-)?Cookie|Authorization|[\w-]{1,40}-(?:Key|Token|Secret|Auth|Signature)) ?: ?(?:(?:Bearer|Basic|token) )?([^"'\n]+)/dgi,
  /\b(?:Bearer|Basic) +([\w./+=~-]{8,})/dg,
  new RegExp(
    String.raw`(?:${SECRET_NAME}|[_.-]KEY|PASS|--from-literal=["']?[\w.-]+)\\?["']?\]? ?(?:=>|[=:>]) ?${WORD}`,
    'dgi',
  ),
  new RegExp(
    String.raw`(?:${SECRET_NAME}|\s--?[\w-]{0,20}(?:pass\w{0,6}|key|cookie|body)|requirepass|IDENTIFIED (?:WITH \w+ )?BY)(?: is)?(?: +|\(|["'], ?)${WORD}`,
    'dgi',
  ),
  ...Object.entries(PASSWORD_FLAGS).map(
    ([flag, commands]) => new RegExp(String.raw`\b(?:${commands})\b${MORE} -${flag}[ =]?${WORD}`, 'dg'),
  ),
  /\s(?:-[uUa]|--(?:proxy-)?user|--auth)[ =]?["']?[^\s:%,"']*[:%,]([^\s"']+)/dg,
  /\b(?:sqlplus|impdp|expdp|connect)\b[^\n|;&/]{0,60}\/([^\s@]+)/dg,
  new RegExp(
    String.raw`\b(?:echo|printf|yes) +(?:-\w+ +)?([^\n|]{1,300})\|(?=${MORE}(?:${READS_PASSWORD}))`,
    'dg',
  ),
  new RegExp(String.raw`(?:${READS_PASSWORD})${MORE}(?:<<< ?|<<-? ?["']?\w+["']?\n\s*)${WORD}`, 'dg'),
  new RegExp(String.raw`\b(?:${TAKES_PASSWORD}) +([^\n|;&]+)`, 'dg'),
  // A name and its value as two fields, as in Kubernetes and Terraform; a line of .pgpass; a call that logs in.
  new RegExp(
    String.raw`${SECRET_NAME}["']?[\s{,]{1,40}["']?(?:--)?(?:value|default)["']? ?[=: ] ?${WORD}`,
    'dgi',
  ),
  /(?<![^\s"'])[\w.*-]{1,100}:(?:\d{2,5}|\*):[\w*-]+:[\w*-]+:([^\s"']+)/dg,
  new RegExp(String.raw`(?:log_?in|sign_?in|auth\w{0,12})\([^,()\n]{1,100}, ?${WORD}`, 'dgi'),
  // Anything long that looks random, such as a key of an unknown kind, a hash or an id.
  /(?<![\w+-])((?=[\w+-]{0,60}\d[\w+-]{0,60}\d)(?![\w+-]*[a-z]{3}[-_][a-z]{3})[\w+-]{24,}={0,2})/dg,
];
const PIECE = /[^\s"'`=:/\\,;|()<>[\]{}]{6,}/g;
// The commonest kind of password. The exceptions are names of versions and sizes.
const WORD_AND_NUMBER =
  /^(?!(?:python|sqlite|base|float|uint|node|ubuntu|java|php|ruby|cp|mingw|amd|aarch)\d)[a-z]{4,}\d+[!.]?$/;
const OF_SECRET = new RegExp(`${SECRET_NAME}$|^authorization$|^cookie$`, 'i');
const NAMES_SECRET = new RegExp(`^.{0,60}${SECRET_NAME}.{0,20}$`, 'i');

/** Finds the secrets in the text of the field `key`. `known` are those that `knownSecrets` has found. */
export function secretsIn(text: string, key: string, known: string[]): Span[] {
  if (OF_SECRET.test(key)) return [[0, text.length]];
  const spans = PATTERNS.flatMap((pattern) =>
    [...text.matchAll(pattern)].map(({ indices }): Span => indices?.[1] ?? [0, 0]),
  );
  for (const { 0: piece, index } of text.matchAll(PIECE))
    if (looksLikePassword(piece) || (WORD_AND_NUMBER.test(piece) && text[index - 1] !== '/'))
      spans.push([index, index + piece.length]);
  for (const secret of known)
    for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + 1)) {
      const end = at + secret.length;
      // The library takes a whole URL for the secret. Where the password in it is found, the rest can stay.
      if (!secret.includes('://') || !spans.some(([from, to]) => from >= at && to <= end))
        spans.push([at, end]);
    }
  return spans;
}

const CERTAIN = [
  ...PATTERNS.slice(0, 8),
  /\b(?:curl|http|xh)\b[^\n|;&]*? (?:-[ua]|--user|--auth)[ =]?["']?[^\s:"']*:([^\s"']+)/dg,
  /\/(?:webhooks?\w*\/(?:\d+\/)?|bot\d+:)([\w@/-]{16,})/dg,
  new RegExp(String.raw`--[\w-]{0,20}${SECRET_NAME} +${WORD}`, 'dgi'),
];
// What a guard looks for, as in `authorization: bearer` or `token=[a-z]+`.
const IS_PATTERN = /^(?:bearer|basic|token) *$|\[[^\]]+\]|\.[*+]|\\[sSwd]/i;
const ABOUT_SECRETS = /_(?:PATTERNS?|REGEX|FILES?|PATHS?|DIR|MODE|LEVEL|LIMIT|SCAN\w*)$/i;
const IS_SECRET = new RegExp(
  `${SECRET_NAME}s?(?:_|$)|(?:^|[_-])(?:KEY|PAT|HEADERS|COOKIE|WEBHOOK|SESSION)(?:_|$)`,
  'i',
);

/** A command or a setting without what is clearly a credential. It must still work, so here doubt means no. */
export function withoutCredentials(text: string): string {
  const spans = CERTAIN.flatMap((pattern) =>
    [...text.matchAll(pattern)].map(({ indices }): Span => indices?.[1] ?? [0, 0]),
  );
  const values = spans
    .map((span) => text.slice(...span))
    .filter((value) => /^[^$~/].{3}/s.test(value) && !IS_PATTERN.test(value));
  return values.reduce((rest, value) => rest.replaceAll(value, 'redacted'), text);
}

/** Whether a variable holds no credential, by its name and its value. An address with a path may be one. */
export function isPlainSetting(name: string, value: string): boolean {
  if (/^(?:\d|true|false)$/.test(value)) return true;
  return (
    (!IS_SECRET.test(name) || ABOUT_SECRETS.test(name)) &&
    (/^[~/][\w./ -]*$/.test(value) ||
      (!/:\/\/[^/]+\/./.test(value) && secretsIn(value, name, []).length === 0))
  );
}

// What a site's rules for passwords ask for: letters and digits, with a capital or a mark.
function looksLikePassword(piece: string): boolean {
  const kinds = [/[a-z]/, /[A-Z]/, /\d/, /[!#%^&*?+~]|.[@$]/].filter((kind) => kind.test(piece));
  return kinds.length >= 3 && !/@\^?\d+(?:\.\d+)*$|^\$/.test(piece);
}

/** The values that go into a field which their neighbours name as secret, as in `{"selector": "#password", "value": …}`. */
export function filledIn(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return [];
  const entries = Object.entries(value);
  const isValue = (key: string): boolean => /^(?:value|text|keys)$/i.test(key);
  const isSecret = entries.some(
    ([key, item]) => !isValue(key) && typeof item === 'string' && NAMES_SECRET.test(item),
  );
  return entries.flatMap(([key, item]) => (isSecret && isValue(key) && textOf(item)) || filledIn(item));
}

const CHUNK = 2 ** 18;

/** Finds the secrets that secretlint's recommended rules know in these texts. */
export async function knownSecrets(texts: string[]): Promise<string[]> {
  if (texts.length === 0) return [];
  const [{ lintSource }, preset] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/secretlint-rule-preset-recommend'),
  ]);
  // A comment in someone's history must not switch the rules off.
  const rules = preset.rules
    .filter(({ meta }) => !meta.id.endsWith('filter-comments'))
    .map((rule) => ({ id: rule.meta.id, rule, options: { enableIDScanRule: true } }));
  const chunks = [''];
  for (const text of new Set(texts))
    chunks.push(...((chunks.at(-1)?.length ?? 0) > CHUNK ? [text] : [`${chunks.pop()}\n${text}`]));
  const found = new Set<string>();
  for (const content of chunks) {
    const source = { content, filePath: 'history.txt', ext: '.txt', contentType: 'text' } as const;
    const { messages } = await lintSource({ source, options: { config: { rules }, noPhysicFilePath: true } });
    for (const { range } of messages)
      for (const line of content.slice(...range).split('\n')) found.add(line.trim());
  }
  return [...found].filter((secret) => secret.length >= 8);
}

import type { Language } from '../language.js';

export const perl: Language = {
  extensions: ['.pl', '.pm'],
  launchers: [{ program: /^perl$/, valued: /^-I$/, inline: /^-[a-zA-Z]*[eE]$/ }],
  startErrors: [
    { cause: 'syntax', pattern: /^syntax error at (.+) line \d+.*$/gm },
    { cause: 'unopened-script', pattern: /^Can't open perl script "(.+)": .*$/gm },
  ],
  references: (source) =>
    [...source.matchAll(/^\s*(?:use|require)\s+([A-Z][\w:]*)/gm)].map(
      ([, name = '']) => `${name.replaceAll('::', '/')}.pm`,
    ),
};

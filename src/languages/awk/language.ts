import type { Language } from '../language.js';

export const awk: Language = {
  extensions: ['.awk'],
  launchers: [{ program: /^[gm]?awk$/, scriptOption: /^(?:-f|--file)$/ }],
  startErrors: [
    {
      cause: 'embedded-syntax',
      pattern:
        /^[gm]?awk: (?:line \d+: (?:syntax error|missing)|cmd\. line:\d+: .*(?:syntax error|unexpected newline)).*$/gm,
    },
    {
      cause: 'unopened-script',
      pattern: /^\S*awk: (?:fatal: )?(?:cannot|can't) open (?:source file |file )?[`"]?([^'"\s]+).*$/gm,
    },
  ],
};

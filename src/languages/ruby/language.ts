import type { Language } from '../language.js';

export const ruby: Language = {
  extensions: ['.rb'],
  launchers: [{ program: /^ruby$/, valued: /^-[IrCE]$/, inline: /^-[a-z]*e$/ }],
  startErrors: [
    { cause: 'unopened-script', pattern: /^\S*ruby: No such file or directory -- (.+) \(LoadError\)$/gm },
  ],
  references: (source) =>
    [...source.matchAll(/\brequire(?:_relative)?[ (]+['"]([^'"]+?)(?:\.rb)?['"]/g)].map(
      ([, name]) => `${name}.rb`,
    ),
};

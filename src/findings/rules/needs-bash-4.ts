import { quoted } from '../../base/quoting.js';
import { shell } from '../../languages/shell/language.js';
import { newerSyntax } from '../../languages/shell/newer-syntax.js';
import { piecesOf } from '../pieces.js';
import type { Problem, Rule } from '../rule.js';
import type { CheckedHook } from '../subjects.js';

export const needsBash4: Rule = {
  id: 'needs-bash-4',
  level: 'advice',
  cause:
    'It uses syntax that the bash 3.2 of macOS lacks, such as `${name,,}`, `declare -A` or `mapfile`. There it fails, and the action goes ahead.',
  fix: 'Write it for bash 3.2, as with `tr` for letter case, `case` for a table and `while read` for lines.',
  on: { hook: check },
};

function check({ project: { root }, hook }: CheckedHook): Problem | undefined {
  for (const { called, at } of piecesOf(root, hook).filter(({ language }) => language === shell)) {
    const found = newerSyntax(called);
    if (found)
      return {
        at: at(found.line),
        message: `It uses ${quoted(found.text)}, which the bash 3.2 of macOS lacks.`,
      };
  }
  return undefined;
}

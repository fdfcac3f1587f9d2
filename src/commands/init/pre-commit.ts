import { existsSync, lstatSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { git, isInGit } from '../../base/git.js';
import { shellQuoted } from '../../base/quoting.js';
import { UserError } from '../../base/user-error.js';
import { EVALS } from '../../corpus/layout.js';

/** Installs the hook where git looks for it, and gives what it wrote. Another hook is never overwritten. */
export function installPreCommit(root: string): string[] {
  if (!isInGit(root)) throw new UserError(`--pre-commit needs a git repository, and ${root} is in none`);
  const [folder = '', prefix = ''] = git(root, ['rev-parse', '--git-path', 'hooks', '--show-prefix']).split(
    '\n',
  );
  // husky generates .husky/_, and runs the user's hooks from the folder above.
  const file = resolve(root, folder.replace(/(?<=\.husky)\/_$/, ''), 'pre-commit');
  const project = `./${prefix}`;
  if (lstatSync(file, { throwIfNoEntry: false })) {
    const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
    const runsUs =
      /^[^#\n]*hookgold\b.*--staged/m.test(text) && (prefix === '' || text.includes(prefix.slice(0, -1)));
    if (runsUs && ((statSync(file).mode & 0o100) !== 0 || folder.endsWith('.husky/_'))) return [];
    throw new UserError('there is a pre-commit hook already, and it was left as it is', {
      location: { file: relative(root, file) },
      hint: runsUs
        ? 'It is not executable, so git skips it: run chmod +x on it.'
        : `Add this line to it: npx --no hookgold run --staged${prefix && ` --root ${shellQuoted(project)}`} || exit`,
    });
  }
  mkdirSync(dirname(file), { recursive: true });
  writeFileAtomic.sync(file, script(project), { mode: 0o755 });
  return [relative(root, file)];
}

// npx would take longer than the check itself. A linked worktree may have no node_modules of its own.
function script(project: string): string {
  return `#!/bin/sh
# Tests the staged coding-agent hooks. Written by: hookgold init --pre-commit
root=${shellQuoted(project)}
[ -d "$root${EVALS}" ] || exit 0
for hookgold in "$root"node_modules/.bin/hookgold ${shellQuoted(join(import.meta.dirname, 'cli.cjs'))} "$(command -v hookgold)"; do
  [ -x "$hookgold" ] && exec "$hookgold" run --staged --root "$root"
done
echo 'pre-commit: hookgold is not installed; run npm install' >&2
exit 2
`;
}

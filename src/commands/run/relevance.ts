import { git, gitNames, isInGit } from '../../base/git.js';
import { UserError } from '../../base/user-error.js';
import type { Suite } from '../../cases/run-suite.js';
import { CASE_TABLE, GOLDEN } from '../../corpus/layout.js';
import { TABLE_SETTING, canAffectHooks, UNREAD } from '../../project/reach.js';

/** Whether anything staged can affect a hook. It reads the index alone, and loads next to nothing. */
export function isStagedRelevant(root: string, folders: string[]): boolean {
  const paths = stagedPaths(root);
  // A skill may register hooks in its front matter, wherever it is.
  if (paths.some((path) => path.endsWith('SKILL.md'))) return true;
  // Everything is read as text, because .gitattributes can make git take a script for a binary file.
  return canAffectHooks(root, paths, folders, (names) => {
    const pathspecs = [
      ...names.map((name) => `:(literal)${name}`),
      ...UNREAD.map((glob) => `:(exclude,glob)${glob}`),
    ];
    const links = gitNames(root, ['ls-files', '-sz', '--', ...pathspecs]).filter((entry) =>
      entry.startsWith('120000'),
    );
    const targets = links.map((entry) => git(root, ['cat-file', 'blob', entry.split(' ')[1] ?? '']));
    return [
      git(root, ['grep', '--cached', '--no-color', '--no-line-number', '-hae', '', '--', ...pathspecs], {
        tolerate: [1],
      }),
      ...targets,
      ...(names === folders ? [frontMatterCommands(root), tablesWithSettings(root)] : []),
    ].join('\n');
  });
}

function tablesWithSettings(root: string): string {
  const options = ['--cached', '--no-color', '--no-line-number', '--all-match', '-haE'];
  return git(root, ['grep', ...options, '-e', TABLE_SETTING, '-e', '.', '--', `${GOLDEN}/*/${CASE_TABLE}`], {
    tolerate: [1],
  });
}

// With the names of their files, beside which their scripts may lie.
function frontMatterCommands(root: string): string {
  const options = ['--cached', '--no-color', '--no-line-number', '--all-match', '-aE'];
  const patterns = ['-e', '^.?hooks.?:', '-e', '^[ -]+.?(command|args).?:'];
  return git(root, ['grep', ...options, ...patterns, '--', '*.md'], { tolerate: [1] });
}

export function stagedPaths(root: string): string[] {
  try {
    return gitNames(root, [
      'diff',
      '--cached',
      '--name-only',
      '--no-renames',
      '--relative',
      '--ignore-submodules=none',
      '-z',
    ]);
  } catch (error) {
    throw isInGit(root) ? error : new UserError(`--staged needs a git repository, and ${root} is in none`);
  }
}

/** The outcome of a staged run that has no case to run. */
export function noCases(root: string): Suite {
  const result: Suite['result'] = { version: 1, pass_rate: 0, passed: 0, total: 0, hooks: [], findings: [] };
  return { root, result, complete: [], untested: [], locate: () => undefined };
}

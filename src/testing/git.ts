import { execa, type ResultPromise } from 'execa';
import type { onTestFinished } from 'vitest';
import { bashCall, golden, project, registering, type Files } from './project.js';

const env = {
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_AUTHOR_NAME: 'test',
  GIT_AUTHOR_EMAIL: 'test@test.invalid',
  GIT_COMMITTER_NAME: 'test',
  GIT_COMMITTER_EMAIL: 'test@test.invalid',
};

/** Runs shell commands in a test's repository. */
export function shell(cwd: string, script: string): ResultPromise<{ all: true; reject: false }> {
  return execa('sh', ['-ec', script], { cwd, env, all: true, reject: false });
}

/** A git repository with these files committed. */
export async function repository(files: Files, atEnd?: typeof onTestFinished): Promise<string> {
  const root = project(files, atEnd);
  const { failed, all } = await shell(root, 'git init -q -b main; git add -A; git commit -qm first');
  if (failed) throw new Error(all);
  return root;
}

export const GUARD = 'read -r call\n[[ $call == *deploy* ]] || exit 0\necho no >&2\nexit 2\n';

/** A registered guard `g`, with one case that it blocks and one that it allows. */
export const GUARDED: Files = {
  'README.md': 'About.\n',
  '.gitignore': '.harness-evals/results/\nnode_modules/\n',
  'hooks/handlers/g.sh': GUARD,
  'hooks/hooks.json': registering('PreToolUse', 'bash "${CLAUDE_PLUGIN_ROOT}/hooks/handlers/g.sh"', {
    matcher: 'Bash',
  }),
  ...golden('g/blocks', { exit_code: 2 }, bashCall('deploy')),
  ...golden('g/allows', { exit_code: 0 }, bashCall('ls')),
};

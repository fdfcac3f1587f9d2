import { dirname, join } from 'node:path';

const REPOSITORY = join(import.meta.dirname, '../..');
const PACKAGES = join(REPOSITORY, 'scripts/agents/node_modules');

/** The variables that choose the project's pinned CLIs, so that none on PATH is ever run. */
export const PINNED = {
  HOOKGOLD_CLAUDE: join(PACKAGES, `@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`),
  HOOKGOLD_CODEX: join(PACKAGES, '@openai/codex/bin/codex.js'),
};

const MORE_PACKAGES = join(REPOSITORY, 'scripts/conformance/agents/node_modules');

/** The same for the CLIs that only `npm run conformance` installs. */
export const PINNED_FOR_CONFORMANCE = {
  HOOKGOLD_GEMINI: join(MORE_PACKAGES, '@google/gemini-cli/bundle/gemini.js'),
  HOOKGOLD_COPILOT: join(MORE_PACKAGES, `@github/copilot-${process.platform}-${process.arch}/copilot`),
};

/** Confines a command that starts an agent without confining it: no network, no environment, and only `writable` to write to. */
export function jailed(
  writable: string,
  argv: string[],
  env: Record<string, string> = {},
): [string, string[], { env: Record<string, string>; extendEnv: false }] {
  const own = {
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    HOME: writable,
    TMPDIR: writable,
    ...PINNED,
    ...env,
  };
  const mounts = [
    '--ro-bind',
    '/',
    '/',
    '--dev',
    '/dev',
    '--proc',
    '/proc',
    '--tmpfs',
    '/tmp',
    '--ro-bind',
    REPOSITORY,
    REPOSITORY,
    '--bind',
    writable,
    writable,
  ];
  return [
    'bwrap',
    ['--unshare-all', '--uid', '1000', '--die-with-parent', ...mounts, '--chdir', writable, ...argv],
    { env: own, extendEnv: false },
  ];
}

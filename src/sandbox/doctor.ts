import { execa } from 'execa';
import { findCommand, callerPath } from '../base/paths.js';
import { asUserError } from '../base/user-error.js';
import { findBubblewrap, flagsOf } from './bubblewrap.js';
import { COUNTS_BY_SANDBOX } from './caps.js';
import type { Diagnosis } from './diagnosis.js';
import { limitProcesses } from './launcher.js';
import { withSandbox, type Sandbox, type SandboxOptions } from './sandbox.js';
import { slowStarts } from './slow-starts.js';

const COMMANDS = {
  bash: 'bash -c :',
  jq: 'jq -n 1',
  git: 'git --version',
  awk: "awk 'BEGIN {}'",
  node: 'node -e 0',
  python3: 'python3 -c pass',
};

/** Starts a real sandbox, over the repository if there is one, and tries the usual commands in it. */
export async function diagnose(options: Omit<SandboxOptions, 'confined'>): Promise<Diagnosis> {
  try {
    const tried = await withSandbox({ ...options, confined: true }, async (sandbox) => ({
      commands: await tryCommands(sandbox),
      strace: await succeeds(sandbox, 'strace -o /dev/null true'),
      slow: await slowStarts(sandbox),
      unenforced: await unenforcedCaps(sandbox),
    }));
    const { stdout } = await execa(findBubblewrap(), ['--version'], { reject: false });
    return { version: 1, ok: true, bubblewrap: stdout.replace('bubblewrap ', ''), ...tried };
  } catch (error) {
    const { message, hint = '' } = asUserError(error);
    return {
      version: 1,
      ok: false,
      cause: message,
      fix: process.platform === 'darwin' ? stepsOnMac() : hint,
    };
  }
}

async function tryCommands(sandbox: Sandbox): Promise<Record<string, boolean>> {
  await sandbox.probe();
  const works: Record<string, boolean> = {};
  for (const [name, line] of Object.entries(COMMANDS)) works[name] = await succeeds(sandbox, line);
  return works;
}

async function unenforcedCaps(sandbox: Sandbox): Promise<string[]> {
  const isIgnored = await succeeds(sandbox, `${limitProcesses(1)}; (:) && :`);
  const where = flagsOf(findBubblewrap())('--size')
    ? 'for a case whose files are on disk'
    : 'with this bubblewrap';
  return [
    ...(COUNTS_BY_SANDBOX ? [] : ['processes before Linux 5.14']),
    ...(COUNTS_BY_SANDBOX && isIgnored ? ['processes when hookgold runs as root'] : []),
    `disk ${where}`,
  ];
}

async function succeeds(sandbox: Sandbox, line: string): Promise<boolean> {
  const command = { argv: ['/bin/sh', '-c', line], env: {}, input: Buffer.alloc(0), timeoutMs: 10_000 };
  const exit = await sandbox.withWorkspace({}, (workspace) => workspace.run(command));
  return exit.kind === 'exited' && exit.code === 0;
}

function stepsOnMac(): string {
  const missing = ['jq'].filter((name) => findCommand(name, callerPath()) === undefined);
  return [
    'On macOS, hooks run unconfined, so run only those that you trust. Next: npx hookgold run --no-sandbox',
    "To make that the default, also for the pre-commit hook: echo 'export HOOKGOLD_NO_SANDBOX=1' >> ~/.zshenv",
    'validate, mutate, confirm, replay, scenario and eval always need the flag.',
    ...missing.map((name) => `Many hooks need ${name}, which is not installed: brew install ${name}`),
  ].join('\n');
}

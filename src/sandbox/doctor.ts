import { execa } from 'execa';
import { findCommand, callerPath } from '../base/paths.js';
import { asUserError } from '../base/user-error.js';
import { findBubblewrap } from './bubblewrap.js';
import type { Diagnosis } from './diagnosis.js';
import { withSandbox, type Sandbox, type SandboxOptions } from './sandbox.js';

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
    const commands = await withSandbox({ ...options, confined: true }, tryCommands);
    const { stdout } = await execa(findBubblewrap(), ['--version'], { reject: false });
    return { version: 1, ok: true, bubblewrap: stdout.replace('bubblewrap ', ''), commands };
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
  for (const [name, line] of Object.entries(COMMANDS)) {
    const command = { argv: ['/bin/sh', '-c', line], env: {}, input: Buffer.alloc(0), timeoutMs: 10_000 };
    const exit = await sandbox.withWorkspace({}, (workspace) => workspace.run(command));
    works[name] = exit.kind === 'exited' && exit.code === 0;
  }
  return works;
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

// Opens a shell in a case's sandbox.
import { callerPath, findCommand } from '../../base/paths.js';
import { shellQuoted } from '../../base/quoting.js';
import { shellWord } from '../../base/safe-text.js';
import { UserError } from '../../base/user-error.js';
import { unfinished } from '../../play/call.js';
import type { RunOptions } from '../../play/options.js';
import { prepareState, sandboxOf } from '../../play/play.js';
import { planCalls } from '../../play/step.js';
import { bash } from '../../sandbox/launcher.js';
import type { Attached } from '../../sandbox/process.js';
import { PLACES } from '../../sandbox/spec.js';
import { withOneCase } from './one-case.js';

export interface Console extends Attached {
  /** Present if a person sits at it. */
  size?: { columns: number; rows: number };
  /** Is called before the shell starts, with the command that plays each step. `hasTerminal`: the shell edits its own lines. `trouble` is a failure of its setup. */
  ready(id: string, commands: string[], hasTerminal: boolean, trouble?: string): void;
}

// The agent may give a hook sockets for its streams, on which /dev/stdin cannot be opened. So does Node.
const ON_SOCKETS = `${PLACES.tmp}/as-agent`;
const RELAY = `const [file, ...args] = process.argv.slice(1);
const { status, stdout, stderr, error } = child_process.spawnSync(file, args, { input: fs.readFileSync(0), maxBuffer: 2 ** 24 });
process.stdout.write(stdout ?? ''); process.stderr.write(stderr ?? error.message); process.exitCode = status ?? 127;`;
const A_DAY_MS = 86_400_000;

/** Resolves to the shell's exit code. */
export function openShell(options: RunOptions, console: Console): Promise<number> {
  return withOneCase('--shell', options, (session, plan, id) => {
    const calls = planCalls(session.root, plan);
    return session.sandbox.withWorkspace(sandboxOf(plan, calls, true), async (workspace) => {
      const [failure] = (await prepareState(workspace, plan, calls)).failures;
      if (failure) await session.sandbox.probe();
      workspace.put(
        ON_SOCKETS,
        `#!/bin/sh\nexec ${shellQuoted(process.execPath)} -e ${shellQuoted(RELAY)} -- "$@"\n`,
      );
      const commands = calls.map(({ stdin, launch, onSockets }, index) => {
        const file = `${PLACES.tmp}/input${calls.length > 1 ? `-${index + 1}` : ''}.json`;
        workspace.put(file, stdin);
        const words = (texts: string[]): string =>
          texts.map((text) => shellWord(workspace.actual(text))).join(' ');
        return `cat ${words([file])} | ${words([...(onSockets ? [ON_SOCKETS] : []), ...launch.argv])}`;
      });
      // The shell gets a terminal of its own. With the user's, a hook could type into the shell outside.
      const script =
        process.platform === 'linux' && console.size
          ? findCommand('script', ['/usr/bin', '/bin', ...callerPath()])
          : undefined;
      const interactive = [bash(), '--norc', '-i'];
      const inTerminal = `stty cols ${console.size?.columns} rows ${console.size?.rows}; exec ${interactive.map(shellQuoted).join(' ')}`;
      console.ready(id, commands, script !== undefined, failure?.message);
      const { env = {}, cwd } = calls.at(-1)?.launch ?? {};
      const exit = await workspace.run({
        argv: script
          ? [script, '-qec', inTerminal, '/dev/null']
          : console.size
            ? interactive
            : [bash(), '--norc'],
        env: console.size ? { TERM: process.env.TERM ?? 'dumb', HISTFILE: '/dev/null', ...env } : env,
        cwd,
        input: Buffer.alloc(0),
        timeoutMs: A_DAY_MS,
        attached: console,
      });
      if (exit.kind === 'not-started') await session.sandbox.probe();
      if (exit.kind !== 'exited')
        throw new UserError(`the shell was ended: ${unfinished(exit, A_DAY_MS).message}`);
      return exit.code;
    });
  });
}

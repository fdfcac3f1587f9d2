import { Command, InvalidArgumentError, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { ExitCode } from './exit-code.js';

/** What a command's file exports. */
export type Action<Flags> = (flags: Flags, args: string[], signal: AbortSignal) => Promise<ExitCode>;

/** Parses the command line and runs its command. A command's code is loaded only when it is chosen. */
export async function runProgram(signal: AbortSignal): Promise<ExitCode> {
  let code: ExitCode = ExitCode.green;
  const program = new Command('hookgold')
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride();
  program.addHelpText('after', '\nExit codes: 0 green, 1 red, 2 could not run.');
  const command = <Flags extends object>(
    usage: string,
    summary: string,
    load: () => Promise<{ action: Action<Flags> }>,
  ): Command => {
    const added = program.command(usage, { isDefault: usage.startsWith('run ') });
    return added
      .description(summary)
      .option('--root <dir>', 'the repository (default: the nearest folder with .harness-evals)')
      .option('--json', 'print one JSON document and nothing else')
      .action(async () => {
        code = await (await load()).action(added.opts<Flags>(), added.args, signal);
      });
  };

  const runsHooks = (added: Command): Command =>
    added
      .option('--jobs <n>', 'how many hooks run at once', positiveInteger)
      .option('--no-sandbox', 'run hooks unconfined');
  const agent = (): Option =>
    new Option('--agent <agent>', "judge by this agent's rules").choices(['claude-code', 'codex']);

  runsHooks(
    command('run [hook[/case]...]', 'run the golden cases (the default command)', () => import('./run.js')),
  )
    .option('--hook <name>', "run this hook's cases; may be repeated", (name, names?: string[]) => [
      ...(names ?? []),
      name,
    ])
    .addOption(new Option('--tier <tier>', 'the tier to run').choices(['smoke']))
    .option('--strict', 'also be red on a finding that is a fault')
    .addOption(agent());
  runsHooks(
    command('check', 'would these hooks work in the real agent?', () => import('./check.js')),
  ).addOption(agent());
  command('doctor', 'can this machine confine a hook?', () => import('./doctor.js'));

  await program.parseAsync(commandFirst(process.argv.slice(2), program), { from: 'user' });
  return code;
}

// Otherwise `hookgold --root x check` would run the cases of a hook named check.
function commandFirst(args: string[], program: Command): string[] {
  let index = 0;
  while (/^--(?:root|json)\b/.test(args[index] ?? '')) index += args[index] === '--root' ? 2 : 1;
  const name = program.commands.find((command) => command.name() === args[index])?.name();
  return name === undefined ? args : [name, ...args.toSpliced(index, 1)];
}

function positiveInteger(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(text);
}

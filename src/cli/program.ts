import { Command, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { AGENT_NAMES, AGENTS } from '../agents/lookup.js';
import { printableLines } from '../base/safe-text.js';
import { ExitCode } from './exit-code.js';
import { organiseHelp } from './help.js';
import { fraction, milliseconds, positiveInteger, shard } from './values.js';

/** What a command's file exports. */
export type Action<Flags> = (flags: Flags, args: string[], signal: AbortSignal) => Promise<ExitCode>;

/** Parses the command line and runs its command. A command's code is loaded only when it is chosen. */
export async function runProgram(signal: AbortSignal): Promise<ExitCode> {
  let code: ExitCode = ExitCode.green;
  const program = new Command('hookgold')
    .description(manifest.description)
    .version(manifest.version)
    .configureOutput({ outputError: (text, write) => write(printableLines(text)) })
    .exitOverride();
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

  const unconfinable = (added: Command): Command => added.option('--no-sandbox', 'run hooks unconfined');
  const runsHooks = (added: Command): Command =>
    unconfinable(added).option('--jobs <n>', 'how many hooks run at once', positiveInteger);
  const agent = (): Option =>
    new Option('--agent <agent>', "judge by this agent's rules").choices(AGENT_NAMES);

  runsHooks(
    command('run [hook[/case]...]', 'run the golden cases (the default command)', () => import('./run.js')),
  )
    .option('--hook <name>', "run this hook's cases; may be repeated", (name, names?: string[]) => [
      ...(names ?? []),
      name,
    ])
    .addOption(new Option('--tier <tier>', 'the tier to run').choices(['smoke']))
    .option('--strict', 'also be red on a finding that is a fault')
    .addOption(agent())
    .addOption(
      new Option('--staged', 'test what is staged in git, if that can affect a hook').conflicts([
        'update',
        'watch',
      ]),
    )
    .addOption(
      new Option('--update', 'record again the expectations that no longer match').conflicts('watch'),
    )
    .addOption(new Option('--watch', 'rerun what each change can affect').conflicts(['shard', 'json']))
    .option('--repeat <n>', 'run each case n times, and fail it if its result varies', positiveInteger)
    .option('--shard <i/n>', 'run one of n parts of the hooks', shard)
    .option('--coverage', 'also measure which lines of the hooks the cases run')
    .option('--min-coverage <ratio>', 'be red under this coverage, from 0 to 1', fraction)
    .option('--junit <file>', 'also write a JUnit XML report');
  runsHooks(
    command('check [hook...]', 'would these hooks work in the real agent?', () => import('./check.js')),
  ).addOption(
    new Option('--agent <agent>', "judge by this agent's rules, or by each one's").choices([
      ...AGENT_NAMES,
      'all',
    ]),
  );
  runsHooks(
    command(
      'confirm [hook[/case]...]',
      'does the real agent do what the cases say?',
      () => import('./confirm.js'),
    ),
  ).addOption(
    new Option('--agent <agent>', "whose CLI judges (default: the hooks' own)").choices(AGENT_NAMES),
  );
  runsHooks(command('validate', 'accept or reject a proposed change', () => import('./validate.js')))
    .option('--patch <file>', 'judge the working tree plus this patch')
    .option('--base <ref>', 'judge the working tree against this commit')
    .option('--allow-corpus-change', "let the change's own cases judge it")
    .option('--cover-changes', 'reject a changed line of a hook that no case runs');
  runsHooks(
    command('init', 'adopt a repository: find cases for each hook', () => import('./init.js')),
  ).option('--pre-commit', 'also install the git pre-commit hook');
  const takesInput = (added: Command): Command =>
    unconfinable(added)
      .option('--bash <command>', 'a Bash call with this command, which is not run')
      .option('--event <event>', 'the event (default: where the hook is registered)')
      .option('--tool <tool>', 'a call of this tool')
      .option('--prompt <text>', 'a prompt from the user')
      .option('--file <path>', 'a call of a tool on this file')
      .option('--content <text>', 'the text that the tool writes')
      .option('--from <file>', 'take the whole input from a JSON file');
  takesInput(command('new <hook> <name>', 'record a new case', () => import('./new.js')))
    .option('--fixture <dir>', "copy this folder as the case's project")
    .option('--conversation <file>', "copy this file as the case's conversation.json")
    .option('--expect <decision>', 'expect this decision, and be red if the hook gives another');
  takesInput(
    command('explain', 'what happens if the agent meets this input?', () => import('./explain.js')),
  ).addOption(agent());
  runsHooks(command('replay [file...]', 'run the hooks over your real history', () => import('./replay.js')))
    .option('--hook <name>', 'only this hook')
    .option('--since <date>', 'only events from this date on')
    .addOption(new Option('--agent <agent>', "only this agent's history").choices(AGENT_NAMES))
    .option('--base <ref>', "also run this commit's hooks, and be red if a decision differs")
    .option('--save', 'add cases that show each distinct behaviour');
  unconfinable(command('bench [hook[/case]...]', 'time each hook', () => import('./bench.js'))).option(
    '--budget <ms>',
    "be red if a hook's p95 is over this",
    milliseconds,
  );
  runsHooks(command('mutate [hook...]', 'how strong are the cases?', () => import('./mutate.js')))
    .option('--min-score <score>', 'be red under this score, from 0 to 1', fraction)
    .option('--only <name>', 'try only this mutant')
    .option('--shard <i/n>', 'try one of n parts of the mutants', shard);
  runsHooks(command('battery <hook>', 'how strong is the guard?', () => import('./battery.js')))
    .option('--category <names>', 'only these, with commas; may be repeated', (text, names?: string[]) => [
      ...(names ?? []),
      ...text.split(','),
    ])
    .option('--save', 'add the misses to its cases')
    .option('--min-stopped <ratio>', 'be red if it stops less of the dangerous calls', fraction)
    .option('--min-allowed <ratio>', 'be red if it allows less of the harmless calls', fraction)
    .addOption(agent());
  runsHooks(
    command(
      'scenario [name...]',
      'run scripted scenarios through the real agent',
      () => import('./scenario.js'),
    ),
  );
  unconfinable(command('eval [name...]', "compare arms of an agent's set-up", () => import('./eval.js')))
    .option('--update', 'write a lock to commit')
    .addOption(
      new Option('--fail-on <verdict>', 'be red on this verdict, or a predicate that fails').choices([
        'worse',
      ]),
    )
    .addOption(new Option('--check', 'verify the lock, with no model').conflicts('update'));
  command(
    `agent <run> <${AGENTS.map(({ cli }) => cli.program).join('|')}>`,
    "print an agent's run as one event a line",
    () => import('./agent.js'),
  )
    .requiredOption('--prompt <text>', 'what to ask')
    .option('--use-mock-harness', 'replace the agent with a scripted stream')
    .option('--scenario <name>', "the mock's script: a name, or a JSON file (default: text)")
    .option('--timeout <ms>', 'how long the mock waits for an approval', milliseconds);
  command('doctor', 'can this machine confine a hook?', () => import('./doctor.js'));

  organiseHelp(program);

  const args = commandFirst(process.argv.slice(2), program);
  await program.parseAsync(args, { from: 'user' }).catch(async (error: unknown) => {
    const commands = program.commands.map((each) => each.name());
    throw (await import('./misspelt-command.js')).explained(error, args[0] ?? '', commands);
  });
  return code;
}

// Otherwise `hookgold --no-sandbox check` would run the cases of a hook named check.
function commandFirst(args: string[], program: Command): string[] {
  for (const command of program.commands) {
    const optionAt = (index: number): Option | undefined =>
      command.options.find(({ long }) => long === args[index]?.split('=')[0]);
    let index = 0;
    for (let option = optionAt(0); option; option = optionAt(index))
      index += option.required && !args[index]?.includes('=') ? 2 : 1;
    if (args[index] === command.name()) return [command.name(), ...args.toSpliced(index, 1)];
  }
  return args;
}

import { Command, type Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { printableLines } from '../base/safe-text.js';
import { COMMANDS } from './commands.js';
import { ExitCode } from './exit-code.js';

/** Parses the command line and runs its command. A command's code is loaded only when it is chosen. */
export async function runProgram(signal: AbortSignal): Promise<ExitCode> {
  let code: ExitCode = ExitCode.green;
  const program = new Command('hookgold')
    .description(manifest.description)
    .version(manifest.version)
    .configureOutput({ outputError: (text, write) => write(printableLines(text)) })
    .exitOverride();
  for (const [heading, entries] of Object.entries(COMMANDS)) {
    program.commandsGroup(heading);
    for (const { usage, summary, examples, options, load } of entries) {
      const command = program
        .command(usage, { isDefault: usage.startsWith('run ') })
        .description(summary)
        .option('--root <dir>', 'the repository (default: the nearest folder with .harness-evals)')
        .option('--json', 'print one JSON document and nothing else')
        .addHelpText('after', `\nExample:\n${examples.map((line) => `  hookgold ${line}`).join('\n')}`)
        .action(async () => {
          code = await (await load()).action(command.opts<never>(), command.args, signal);
        });
      for (const option of options) command.addOption(option);
    }
  }
  program
    .helpCommand(true)
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .addHelpText(
      'after',
      '\nNew here? In a repository with hooks, run: hookgold init\nExit codes: 0 green, 1 red, 2 could not run.',
    );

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

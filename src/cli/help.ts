// How `--help` orders the commands, and the example under each.
import type { Command } from 'commander';
import { DEFAULT_AGENT } from '../agents/lookup.js';

/** By job, the everyday ones first. */
const GROUPS: Record<string, Record<string, string[]>> = {
  'Every day:': {
    init: ['init --pre-commit'],
    new: ["new guard blocks-rm --bash 'rm -rf /' --expect block"],
    run: ['run', 'run guard/blocks-rm', 'run --strict --coverage'],
    check: ['check', 'check guard --agent all'],
    confirm: ['confirm guard'],
  },
  'Understand a hook:': {
    explain: ["explain --bash 'git push --force'"],
    replay: ['replay --base main'],
    bench: ['bench guard --budget 200'],
  },
  'Measure and gate:': {
    mutate: ['mutate guard --min-score 0.9'],
    battery: ['battery guard --category git'],
    validate: ['validate --base main'],
  },
  'Test the whole agent:': {
    scenario: ['scenario blocks-rm'],
    eval: ['eval brevity --fail-on worse'],
    agent: [`agent run ${DEFAULT_AGENT.cli.program} --prompt hi --use-mock-harness`],
  },
  'Get help:': { doctor: ['doctor'] },
};

export function organiseHelp(program: Command): void {
  const names = Object.values(GROUPS).flatMap(Object.keys);
  for (const [heading, examples] of Object.entries(GROUPS)) {
    for (const [name, lines] of Object.entries(examples))
      program.commands
        .find((command) => command.name() === name)
        ?.helpGroup(heading)
        .addHelpText('after', `\nExample:\n${lines.map((line) => `  hookgold ${line}`).join('\n')}`);
  }
  // Commander lists them in this order.
  (program.commands as Command[]).sort((a, b) => names.indexOf(a.name()) - names.indexOf(b.name()));
  program
    .commandsGroup('Get help:')
    .helpCommand(true)
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .addHelpText(
      'after',
      '\nNew here? In a repository with hooks, run: hookgold init\nExit codes: 0 green, 1 red, 2 could not run.',
    );
}

// The mock-harness executable: it prints what an agent's CLI would, from a script.
import { createInterface, type Interface } from 'node:readline';
import { Command, CommanderError } from 'commander';
import { agentCalled, AGENTS, DEFAULT_AGENT, mockOf } from '../agents/lookup.js';
import { printableLines } from '../base/safe-text.js';
import { asUserError } from '../base/user-error.js';
import { playMock } from '../mock/player.js';
import { loadScenario, SCENARIOS } from '../mock/scenarios.js';
import { print, printError, printJsonLine } from '../report/output.js';
import { ExitCode } from './exit-code.js';
import { milliseconds } from './values.js';

async function main(): Promise<ExitCode> {
  const { agent, list, scenario, timeout } = new Command('mock-harness')
    .description("Plays a scripted run in an agent's own wire format")
    .option(
      '--agent <agent>',
      AGENTS.flatMap(({ cli, stream }) => (stream.mock ? cli.program : [])).join(' or '),
      DEFAULT_AGENT.cli.program,
    )
    .option('--list', 'print the names of the scenarios')
    .option('--scenario <name>', 'a name, or a JSON file', 'text')
    .option('--timeout <ms>', 'how long to wait for an approval', milliseconds)
    .configureOutput({ outputError: (text, write) => write(printableLines(text)) })
    .exitOverride()
    .parse()
    .opts<{ agent: string; list?: boolean; scenario: string; timeout?: number }>();
  const mock = mockOf(agentCalled(agent));
  if (list) {
    print(Object.keys(SCENARIOS));
    return ExitCode.green;
  }
  let input: { reader: Interface; lines: AsyncIterator<string, undefined> } | undefined;
  const ask = async (): Promise<string | undefined> => {
    if (process.stdin.isTTY) print(['Approve? [y/n]'], process.stderr);
    const reader = input?.reader ?? createInterface({ input: process.stdin });
    input ??= { reader, lines: reader[Symbol.asyncIterator]() };
    return (await input.lines.next()).value;
  };
  const succeeded = await playMock(mock, loadScenario(scenario), {
    emit: printJsonLine,
    ask,
    timeoutMs: timeout,
  });
  if (input) process.stdin.destroy();
  return succeeded ? ExitCode.green : ExitCode.red;
}

process.stdout.on('error', () => process.exit(ExitCode.couldNotRun));
void main()
  .catch((error: unknown) => {
    if (!(error instanceof CommanderError)) printError(asUserError(error));
    return error instanceof CommanderError && error.exitCode === 0 ? ExitCode.green : ExitCode.couldNotRun;
  })
  .then((code) => (process.exitCode = code));

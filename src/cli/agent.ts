import { agentCalled, DEFAULT_AGENT, nameOf } from '../agents/lookup.js';
import { UserError } from '../base/user-error.js';
import { streamEvents, type ClientRun } from '../harness/client.js';
import { printJsonLine } from '../report/output.js';
import { ExitCode } from './exit-code.js';
import type { CommonFlags } from './flags.js';

type AgentFlags = CommonFlags &
  Pick<ClientRun, 'prompt' | 'useMockHarness' | 'scenario'> & { timeout?: number };

export async function action(
  flags: AgentFlags,
  [verb, agent = '']: string[],
  signal: AbortSignal,
): Promise<ExitCode> {
  if (verb !== 'run')
    throw new UserError(`unknown command "agent ${verb}"`, {
      hint: `Usage: hookgold agent run ${DEFAULT_AGENT.cli.program} --prompt TEXT`,
    });
  let code: ExitCode = ExitCode.green;
  for await (const event of streamEvents(
    { ...flags, agent: nameOf(agentCalled(agent)), cwd: flags.root, timeoutMs: flags.timeout, signal },
    true,
  )) {
    printJsonLine(event);
    if (event.type === 'error' && !event.recoverable) code = ExitCode.red;
  }
  return code;
}

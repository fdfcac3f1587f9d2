import type { Agent } from '../../src/agents/agent.js';
import { findAgent } from '../../src/harness/binary.js';
import { setUpAgent } from '../../src/harness/run-agent.js';
import { withSandbox } from '../../src/sandbox/sandbox.js';
import { writeAll } from '../../src/sandbox/write-files.js';

/** Runs a pinned CLI once, confined, in a project of these files. It gives its stdout. */
export type Ask = (
  args: string[],
  more?: { files?: Record<string, string>; input?: string; env?: Record<string, string> },
) => Promise<string>;

export function withAsk<T>(agent: Agent, path: string, use: (ask: Ask) => Promise<T>): Promise<T> {
  const binary = findAgent(agent, path);
  return withSandbox({ confined: true, mounts: [binary.mount] }, (sandbox) =>
    use((args, { files = {}, input = '', env = {} } = {}) =>
      sandbox.withWorkspace({}, async (workspace) => {
        setUpAgent(workspace, agent, binary.path);
        writeAll(workspace.folders.project, Object.entries(files));
        const argv = args[0] === 'sh' ? [...args, binary.path] : [binary.path, ...args];
        return (
          await workspace.run({ argv, env, input: Buffer.from(input), timeoutMs: 60_000 })
        ).stdout.toString();
      }),
    ),
  );
}

import { createServer, type Server } from 'node:net';
import type { HookRun, ToolCall } from '../agents/cli.js';
import { fieldsOf, textOf, tryJson } from '../base/fields.js';
import { shellQuoted } from '../base/quoting.js';
import { UserError } from '../base/user-error.js';
import { isCall, withFullPaths, type InputTest, isNearly } from '../harness/call-test.js';
import type { Drive, Driven } from '../harness/driver.js';
import { PLACES } from '../sandbox/spec.js';
import { evalSupport } from './agent.js';
import type { Intercept } from './formats.js';

const SOCKET = 'intercept.sock';
const MARK = 'hookgold-intercept';
// The hook asks this process, where `when` and all that it closes over live. Any answer but a clear yes denies.
const ASK = [
  'process.exitCode = 1',
  'const socket = net.connect(process.argv[1])',
  "socket.write(process.argv[2] + '\\n')",
  "process.stdin.pipe(socket).on('data', (said) => { if (said == 'pass') process.exitCode = 0; })",
].join('; ');
// With exit 2, the model would be shown this whole command.
const DENIAL = JSON.stringify({
  hookSpecificOutput: {
    hookEventName: 'PreToolUse',
    permissionDecision: 'deny',
    permissionDecisionReason: 'This call was intercepted, and did not run.',
  },
});

export function interception(intercepts: Intercept[]): Pick<Drive, 'args' | 'servers'> {
  if (intercepts.length === 0) return {};
  const support = evalSupport();
  const command = `echo ${MARK} >&2; node -e ${shellQuoted(ASK)} "$TMPDIR/${SOCKET}" "$${support.projectVariable}" >&2 || echo ${shellQuoted(DENIAL)}`;
  const tools = [...new Set(intercepts.map(({ tool }) => tool))];
  return { args: support.guardArgs(tools, command), servers: { [SOCKET]: referee(intercepts) } };
}

/** Whether this is a run of the added hook, which is no part of the arm. */
export function isInterceptor({ stderr }: HookRun): boolean {
  return stderr.startsWith(MARK);
}

/** `project` is where the working directory really is. */
export function isIntercepted(
  intercepts: Intercept[],
  { name, input }: Pick<ToolCall, 'name' | 'input'>,
  project: string = PLACES.project,
): boolean {
  const call = { name, input: withFullPaths(input, project) };
  try {
    return intercepts.some(({ tool, when = {} }) =>
      [isCall, isNearly].some((fits) => fits(call, tool === 'Task' ? 'Agent' : tool, asTest(when))),
    );
  } catch {
    return true;
  }
}

function asTest(when: InputTest): InputTest {
  // A function that forgets to return must not let the call through.
  if (typeof when === 'function')
    return (input) => {
      const answer: boolean | undefined = when(input);
      return answer === undefined ? true : answer;
    };
  return when;
}

function referee(intercepts: Intercept[]): Server {
  return createServer({ allowHalfOpen: true }, (socket) => {
    let text = '';
    socket
      .setEncoding('utf8')
      .on('error', () => {})
      .on('data', (chunk: string) => (text += chunk));
    socket.on('end', () => {
      const [project, event = ''] = text.split('\n');
      const { tool_name: name, tool_input: input } = fieldsOf(tryJson(event));
      socket.end(
        name === undefined ||
          isIntercepted(intercepts, { name: textOf(name), input: fieldsOf(input) }, project)
          ? 'deny'
          : 'pass',
      );
    });
  });
}

/** Refuses an intercept of an MCP tool that this run, a scripted one, was not offered. Gives a warning for a built-in one, which an account may switch on. */
export function requireInterceptable(arm: string, intercepts: Intercept[], { model }: Driven): string[] {
  const offered = [model.requests[0]?.body.tools ?? []].flat().map((tool) => textOf(fieldsOf(tool).name));
  const absent = intercepts
    .map(({ tool }) => tool)
    .filter((tool) => offered.length > 0 && !offered.includes(tool === 'Task' ? 'Agent' : tool));
  const ofServer = absent.find((tool) => tool.startsWith('mcp__'));
  if (ofServer === undefined)
    return absent.map((tool) => `the arm ${arm} intercepts ${tool}, which the agent was not offered`);
  const known = offered.filter((tool) => tool.startsWith('mcp__'));
  const real =
    known.find((tool) => tool.endsWith(ofServer.slice('mcp_'.length))) ??
    known.find((tool) => tool.split('__').at(-1) === ofServer.split('__').at(-1));
  throw new UserError(
    `the arm ${arm} intercepts ${ofServer}, which is no tool of its run${real ? `; its real name is ${real}` : ''}`,
    {
      hint: real ? undefined : `Its MCP tools are: ${known.join(', ') || 'none'}`,
    },
  );
}

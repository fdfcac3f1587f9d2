import { createServer, type Server } from 'node:net';
import { isCall } from '../agent/assertions.js';
import type { Drive } from '../agent/driver.js';
import type { ToolCall } from '../agent/trace.js';
import { fieldsOf, textOf, tryJson } from '../protocol/shape.js';
import { quoted } from '../protocol/shell-words.js';
import type { Intercept } from './formats.js';

const SOCKET = 'intercept.sock';
// The hook asks this process, where `when` and all that it closes over live. Any answer but a clear yes denies.
const ASK = `process.exitCode = 1; process.stdin.pipe(net.connect(process.argv[1])).on('data', (said) => { if (said == 'pass') process.exitCode = 0; })`;
const COMMAND = `node -e ${quoted(ASK)} "$TMPDIR/${SOCKET}" || { echo 'This call was intercepted, and did not run.' >&2; exit 2; }`;

/** The hook goes in by --settings, where no settings file of the arm's, broken or hostile, can drop it. */
export function interception(intercepts: Intercept[]): Pick<Drive, 'args' | 'servers'> {
  if (intercepts.length === 0) return {};
  const matcher = [...new Set(intercepts.map(({ tool }) => tool))].join('|');
  const settings = {
    disableAllHooks: false,
    hooks: { PreToolUse: [{ matcher, hooks: [{ type: 'command', command: COMMAND, onFailure: 'block' }] }] },
  };
  return { args: ['--settings', JSON.stringify(settings)], servers: { [SOCKET]: referee(intercepts) } };
}

export function isIntercepted(intercepts: Intercept[], call: Pick<ToolCall, 'name' | 'input'>): boolean {
  try {
    return intercepts.some(({ tool, when = {} }) => isCall(call, tool === 'Task' ? 'Agent' : tool, when));
  } catch {
    return true;
  }
}

function referee(intercepts: Intercept[]): Server {
  return createServer({ allowHalfOpen: true }, (socket) => {
    let text = '';
    socket
      .setEncoding('utf8')
      .on('error', () => {})
      .on('data', (chunk: string) => (text += chunk));
    socket.on('end', () => {
      const { tool_name: name, tool_input: input } = fieldsOf(tryJson(text));
      socket.end(
        name === undefined || isIntercepted(intercepts, { name: textOf(name), input: fieldsOf(input) })
          ? 'deny'
          : 'pass',
      );
    });
  });
}

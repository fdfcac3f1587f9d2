// The programs that stand between the agent and the hook.
import { MCP_SERVER } from '../../agents/mcp-server.js';
import { shellQuoted } from '../../base/quoting.js';
import { PLACES } from '../../sandbox/spec.js';

export const RELAY_SOCKET = 'relay.sock';
/** A file beside the programs. */
export const HOOK_ENDED = 'ended';
export const WITNESS_LOG = '~/.hookgold/events';

// It asks hookgold whether this call is the case's. If so it starts the hook as hookgold says, and reports how it ended.
const RELAY = `
const [socket, ...words] = process.argv.slice(1);
const argv = words[0] === '--skip' ? words.slice(2) : words;
const host = net.connect(socket);
const say = (message) => host.write(JSON.stringify(message) + '\\n');
stream.promises.pipeline(process.stdin, async (chunks) => {
  const all = [];
  for await (const chunk of chunks) all.push(chunk);
  const input = Buffer.concat(all);
  say({ argv, input: input.toString(), names: Object.keys(process.env) });
  const [line] = await events.once(readline.createInterface({ input: host }), 'line');
  const { argv: [file, ...args] = [], env, unset } = JSON.parse(line);
  if (file === undefined) process.exit(0);
  for (const name of unset) delete process.env[name];
  const child = child_process.spawn(file, args, { env: { ...process.env, ...env } });
  const said = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (chunk) => (process[name].write(chunk), (said[name] += chunk.slice(0, Math.max(0, 1e6 - said[name].length)))));
  child.stdin.on('error', () => {}).end(input);
  child.on('error', (error) => (said.stderr += error.message));
  process.on('SIGTERM', () => (child.kill(), process.exit(143)));
  child.on('close', (code, signal) => {
    process.exitCode = code < 0 ? 127 : (code ?? 128 + os.constants.signals[signal]);
    say({ code: process.exitCode, ...said });
    host.end();
  });
});`;

const APPROVAL = {
  hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } },
};

export interface Witnessing {
  /** It approves whatever the agent would ask a person about. */
  approves: boolean;
  /** It blocks the first stop event of this name, so that the next has stop_hook_active. */
  blocksFirst?: string;
  /** It holds this event for up to this long, until `HOOK_ENDED` has something in it. */
  holds?: { event: string; ms: number };
}

/** `actual` gives the real place of a path of the sandbox. */
export function ownPrograms(
  actual: (text: string) => string,
  { approves, blocksFirst, holds }: Witnessing,
): Record<string, string> {
  const node = `#!/bin/sh\nexec ${shellQuoted(process.execPath)} -e`;
  const log = actual(WITNESS_LOG.replace('~', PLACES.home));
  return {
    relay: `${node} ${shellQuoted(RELAY)} -- ${shellQuoted(actual(`${PLACES.tmp}/${RELAY_SOCKET}`))} "$@"\n`,
    mcp: `${node} ${shellQuoted(MCP_SERVER)} -- "$@"\n`,
    // A hook of hookgold's own, which shows that the agent raised an event, and with which input.
    witness: `#!/bin/sh
input=$(cat)
printf '%s\\n' "$input" >> ${shellQuoted(log)}
${approves ? `[ "$1" != PermissionRequest ] || echo ${shellQuoted(JSON.stringify(APPROVAL))}` : ''}
${blocksFirst ? `case $1$input in ${blocksFirst}'{'*'"stop_hook_active":false'*) echo '{"decision": "block", "reason": "Go on."}' ;; esac` : ''}
${holds ? `n=0; while [ "$1" = ${holds.event} ] && [ ! -s "\${0%/*}/${HOOK_ENDED}" ] && [ $((n += 100)) -le ${holds.ms} ]; do sleep 0.1; done` : ''}
`,
    [HOOK_ENDED]: '',
    output: shellOutput('', 0),
  };
}

/** What stands in for a command of the shell tool. */
export function shellOutput(text: string, code: number): string {
  return `printf %s ${shellQuoted(text.replaceAll('\0', ''))}\nexit ${code}\n`;
}

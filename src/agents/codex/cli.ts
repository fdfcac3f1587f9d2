import { fieldsOf, textOf } from '../../base/fields.js';
import { shellQuoted } from '../../base/quoting.js';
import type { Leftovers } from '../../sandbox/leftovers.js';
import { asProject } from '../claude-code/as-project.js';
import {
  MODEL_SOCKET,
  type AgentCli,
  type CliRun,
  type Finished,
  type HookRun,
  type Reading,
  type ToolCall,
} from '../cli.js';
import { mapCommands } from '../hook-entries.js';
import { callId, partsOf } from '../script.js';
import { resultText } from '../stream.js';
import { modelApi } from './model-api.js';
import { HOOKS_FILE } from './registrations.js';
import { judge } from './replies.js';

const LOG = '~/.hookgold-hooks';

// Codex speaks only TCP. This runs beside it, and passes a loopback port on to the model's socket.
const BRIDGE = `
const [socket, binary, ...args] = process.argv.slice(1);
const server = net.createServer((near) => stream.pipeline(near, net.connect(socket), near, () => {})).listen(0, '127.0.0.1', () => {
  const url = 'model_providers.scripted.base_url="http://127.0.0.1:' + server.address().port + '/v1"';
  child_process.spawn(binary, [...args.toSpliced(args.lastIndexOf('--'), 1, '-c', url), '-'], { stdio: 'inherit' }).on('exit', (code) => process.exit(code ?? 1));
});`;

export const cli: AgentCli = {
  program: 'codex',
  variable: 'HOOKGOLD_CODEX',
  npmPackage: '@openai/codex',
  streamArgs: ['exec', '--json', '--skip-git-repo-check', '-'],
  modelApi,
  settingsFiles: [HOOKS_FILE],
  lacks: ['tools', 'allowedTools', 'outputStyle', 'pluginDir'],
  settingKeys: ['hooks'],
  // It reads plugins in Claude Code's format.
  asProject,
  homeFiles: (project) => ({ '.codex/config.toml': config(project) }),
  // Its stream has no hook events, so each command records itself.
  instrument: (settings) => ({
    ...settings,
    hooks: mapCommands(settings.hooks ?? {}, (entry, event) => ({
      ...entry,
      command: recorded(entry.command, `${event}${entry.async === true ? ' async' : ''}`),
    })),
  }),
  command,
  read,
};

function config(project: string): string {
  return `model = "scripted"
model_provider = "scripted"
approval_policy = "never"
check_for_update_on_startup = false
analytics = { enabled = false }
[features]
plugins = false
remote_plugin = false
apps = false
[model_providers.scripted]
name = "scripted"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
request_max_retries = 0
stream_max_retries = 0
[projects.${JSON.stringify(project)}]
trust_level = "trusted"
`;
}

function recorded(line: string, event: string): string {
  return `mkdir -p ${LOG}; d=$(mktemp -d ${LOG}/XXXXXX); echo "\${d##*/}" ${shellQuoted(event)} >> ${LOG}/order
bash -c ${shellQuoted(line)} >> "$d/stdout" 2>> "$d/stderr"; code=$?
echo $code > "$d/code"; cat "$d/stdout"; cat "$d/stderr" >&2; exit $code`;
}

function command({
  binary,
  prompt,
  confined,
  resumes,
  args: more = [],
}: CliRun): ReturnType<AgentCli['command']> {
  // Its own sandbox is not needed inside ours.
  const args = [
    'exec',
    '--json',
    '--skip-git-repo-check',
    // Asking for approval brings a sandbox mode of its own.
    ...(more.includes('--approve-for-me') ? [] : ['-s', confined ? 'danger-full-access' : 'workspace-write']),
    '--dangerously-bypass-hook-trust',
    ...more,
  ];
  return {
    argv: [
      'node',
      '-e',
      BRIDGE,
      MODEL_SOCKET,
      binary,
      ...args,
      '--',
      ...(resumes ? ['resume', '--last'] : []),
    ],
    env: { SCRIPTED_KEY: 'dummy' },
    input: prompt,
  };
}

// A blocked call is not in its stream either, so the calls come from what it sent the model.
function read({ events, script, requests, workspace }: Finished): Reading {
  const sent = requests.flatMap(({ body }) => body.input).map(fieldsOf);
  const toolCalls = script.slice(0, requests.length).flatMap((turn, turnIndex) =>
    partsOf(turn).flatMap((block, index): ToolCall[] => {
      if (!('tool' in block)) return [];
      const id = callId(`${turnIndex + 1}`, index);
      const answer = sent.find(({ type, call_id }) => type === 'function_call_output' && call_id === id);
      const text = resultText(answer?.output);
      const isShell = ['Bash', 'exec_command'].includes(block.tool);
      const isError =
        !answer ||
        (isShell
          ? !/^(?:Process exited with code 0|Process running|Exit code: 0)\b/m.test(
              text.split('\nOutput:')[0] ?? '',
            )
          : /^unsupported call|blocked by \w+ hook/.test(text));
      return [
        {
          id,
          messageId: `resp_${turnIndex + 1}`,
          name: block.tool,
          input: block.input ?? {},
          resultText: text,
          isError,
        },
      ];
    }),
  );
  const message = events.map(({ item }) => fieldsOf(item)).findLast(({ type }) => type === 'agent_message');
  return {
    result: events.findLast(({ type }) => type === 'turn.completed' || type === 'turn.failed'),
    output: textOf(message?.text),
    toolCalls,
    hooks: recordedHooks(workspace.files),
    missingTools: toolCalls
      .filter((call) => call.resultText.startsWith('unsupported call'))
      .map(({ name }) => name),
  };
}

function recordedHooks(files: Leftovers): HookRun[] {
  const text = (path: string): string =>
    files.stat(`${LOG}/${path}`)?.kind === 'file' ? files.read(`${LOG}/${path}`).toString() : '';
  return [...text('order').matchAll(/^(\w+) (\w+)( async)?$/gm)].map(([, id, event = '', async]) => {
    const [code, stdout, stderr] = [text(`${id}/code`), text(`${id}/stdout`), text(`${id}/stderr`)];
    const exitCode = code === '' ? null : Number(code);
    const decision =
      judge(event, { code: exitCode, stdout, stderr, timedOut: exitCode === null })?.decision ?? null;
    return { event, exitCode, decision: async ? 'none' : decision, stdout, stderr };
  });
}

import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { stringify } from 'smol-toml';
import { fieldsOf, textOf, type Fields, only, tryJson } from '../../base/fields.js';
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
  type ProjectCopy,
} from '../cli.js';
import { mapCommands } from '../hook-entries.js';
import { filesAt } from '../plugin-files.js';
import { WAITING } from '../script.js';
import { resultText } from '../stream.js';
import { modelApi } from './model-api.js';
import { HOOKS_FILE, CONFIG_FILE } from './registrations.js';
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
  asProject: asOwnProject,
  homeFiles: (project, servers = {}) => ({ [CONFIG_FILE]: config(project) + mcpConfig(servers) }),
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

function mcpConfig(servers: Fields): string {
  const own = Object.entries(servers).map(([name, server]) => [
    name,
    {
      ...only(fieldsOf(server), ['command', 'args', 'env', 'url']),
      required: true,
      default_tools_approval_mode: 'approve',
    },
  ]);
  return own.length === 0 ? '' : stringify({ mcp_servers: Object.fromEntries(own) });
}

// It reads plugins in Claude Code's format, and a project's skills from a folder of its own.
function asOwnProject(root: string): ProjectCopy {
  const copy = asProject(root);
  const ofProject = filesAt(root, join(root, '.claude/skills')).map((file): [string, Buffer] => [
    relative(root, file),
    readFileSync(file),
  ]);
  const moved = [...ofProject, ...copy.files].map(([path, content]): [string, Buffer] => [
    path.replace(/^\.claude(?=\/skills\/)/, '.agents'),
    content,
  ]);
  return { ...copy, copied: [...copy.copied, '.agents/skills', CONFIG_FILE], files: new Map(moved) };
}

function recorded(line: string, event: string): string {
  return `mkdir -p ${LOG}; d=$(mktemp -d ${LOG}/XXXXXX); echo "\${d##*/}" ${shellQuoted(event)} >> ${LOG}/order
tee "$d/input" | bash -c ${shellQuoted(line)} >> "$d/stdout" 2>> "$d/stderr"; code=$?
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
function read({ events, calls, requests, workspace }: Finished): Reading {
  const sent = requests.flatMap(({ body }) => body.input).map(fieldsOf);
  const toolCalls = calls.map(({ id, turn, tool, input, subagent }): ToolCall => {
    const answer = sent.find(({ type, call_id }) => textOf(type).endsWith('_call_output') && call_id === id);
    const text = resultText(answer?.output);
    const item = events
      .map((event) => fieldsOf(event.item))
      .findLast(
        (each) =>
          `mcp__${textOf(each.server)}__${textOf(each.tool)}` === tool &&
          isDeepStrictEqual(each.arguments, input),
      );
    const isError =
      !answer ||
      item?.status === 'failed' ||
      (['Bash', 'exec_command'].includes(tool)
        ? !/^(?:Process exited with code 0|Process running|Exit code: 0)\b/m.test(
            text.split('\nOutput:')[0] ?? '',
          )
        : /^unsupported call|blocked by \w+ hook/.test(text));
    return {
      id,
      messageId: `resp_${turn}`,
      name: tool,
      input,
      resultText: text,
      isError,
      ...(subagent && { subagent }),
    };
  });
  const message = events.map(({ item }) => fieldsOf(item)).findLast(({ type }) => type === 'agent_message');
  return {
    result: events.findLast(({ type }) => type === 'turn.completed' || type === 'turn.failed'),
    output: textOf(message?.text),
    toolCalls,
    hooks: recordedHooks(workspace.files, toolCalls),
    missingTools: toolCalls
      .filter((call) => call.resultText.startsWith('unsupported call'))
      .map(({ name }) => name),
  };
}

function recordedHooks(files: Leftovers, calls: ToolCall[]): HookRun[] {
  const text = (path: string): string =>
    files.stat(`${LOG}/${path}`)?.kind === 'file' ? files.read(`${LOG}/${path}`).toString() : '';
  return [...text('order').matchAll(/^(\w+) (\w+)( async)?$/gm)].flatMap(([, id, event = '', async]) => {
    const { agent_id, tool_use_id } = fieldsOf(tryJson(text(`${id}/input`)));
    if (textOf(tool_use_id).includes(WAITING)) return [];
    const subagent = calls.find(
      (call) => agent_id && call.resultText.includes(`{"agent_id":"${textOf(agent_id)}"`),
    )?.id;
    const [code, stdout, stderr] = [text(`${id}/code`), text(`${id}/stdout`), text(`${id}/stderr`)];
    const exitCode = code === '' ? null : Number(code);
    const decision =
      judge(event, { code: exitCode, stdout, stderr, timedOut: exitCode === null })?.decision ?? null;
    return {
      event,
      exitCode,
      decision: async ? 'none' : decision,
      stdout,
      stderr,
      ...(subagent && { subagent }),
    };
  });
}

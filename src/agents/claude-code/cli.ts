import { fieldsOf, textOf, type Fields } from '../../base/fields.js';
import { foldersUpFrom } from '../../base/paths.js';
import {
  MCP_FILE,
  MODEL_SOCKET,
  type AgentCli,
  type CliRun,
  type Finished,
  type Reading,
  type ToolCall,
} from '../cli.js';
import { ZERO_ID } from '../events.js';
import { scriptedTools } from '../script.js';
import { resultText } from '../stream.js';
import { asProject } from './as-project.js';
import { evals } from './evals.js';
import { hookRuns } from './hook-runs.js';
import { modelApi } from './model-api.js';
import { MANIFEST } from './plugins.js';
import { LOCAL_SETTINGS, SETTINGS } from './registrations.js';
import { contentOf } from './stream.js';
import { BUILT_IN_TOOLS } from './tools.js';

const STREAM_ARGS = ['-p', '--output-format', 'stream-json', '--verbose'];
const DEFAULT_ALLOWED = ['Read', 'Edit', 'Write', 'Bash'];
// These exist only when they are named.
const ON_REQUEST = ['Grep', 'Glob', 'TaskCreate', 'TaskUpdate', 'TaskGet', 'TaskList', 'TodoWrite'];

export const SCRIPTED_MODEL = {
  ANTHROPIC_API_KEY: 'dummy',
  ANTHROPIC_BASE_URL: 'http://127.0.0.1',
  ANTHROPIC_UNIX_SOCKET: MODEL_SOCKET,
  // A script does not search for its tools, so each request lists them all.
  ENABLE_TOOL_SEARCH: 'false',
};

export const cli: AgentCli = {
  program: 'claude',
  variable: 'HOOKGOLD_CLAUDE',
  npmPackage: '@anthropic-ai/claude-code',
  streamArgs: STREAM_ARGS,
  modelApi,
  settingsFiles: [SETTINGS, LOCAL_SETTINGS],
  lacks: [],
  outputStyles: { folder: '.claude/output-styles', heading: (name) => `# Output Style: ${name}` },
  evals,
  refusals: { invalidInput: /^<tool_use_error>InputValidationError/, failedCheck: /^<tool_use_error>/ },
  pluginParts: [
    MANIFEST,
    'hooks/hooks.json',
    'skills',
    'SKILL.md',
    'commands',
    'agents',
    'output-styles',
    MCP_FILE,
    '.lsp.json',
    'bin',
  ],
  asProject,
  // It ignores the settings' allow rules unless the nearest folder with a .git is trusted, and Codex may put one in /tmp at any time.
  homeFiles: (project) => ({
    '.claude.json': JSON.stringify({
      projects: Object.fromEntries(
        foldersUpFrom(project).map((folder) => [folder, { hasTrustDialogAccepted: true }]),
      ),
    }),
  }),
  command,
  read,
};

function command({
  binary,
  prompt,
  resumes,
  sessionId = ZERO_ID,
  allowedTools = DEFAULT_ALLOWED,
  tools,
  pluginDir,
  args = [],
  script,
}: CliRun): ReturnType<AgentCli['command']> {
  const existing =
    tools ??
    (scriptedTools(script ?? []).some((name) => ON_REQUEST.includes(name)) ? BUILT_IN_TOOLS : undefined);
  const argv = [
    [binary, ...STREAM_ARGS, '--include-hook-events'],
    [resumes ? '--resume' : '--session-id', sessionId],
    allowedTools.map((rule) => `--allowedTools=${rule}`),
    existing ? ['--tools', existing.join()] : [],
    pluginDir === undefined ? [] : ['--plugin-dir', pluginDir],
    args,
  ].flat();
  // The prompt goes by stdin, where neither a leading dash nor its length matters.
  return {
    argv,
    input: prompt,
    env: {
      ...(script && SCRIPTED_MODEL),
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_MAX_RETRIES: '0',
    },
  };
}

function read({ events, registrations }: Finished): Reading {
  const blocks = events.flatMap((event) =>
    contentOf(event).map((block): Fields => ({
      ...block,
      messageId: fieldsOf(event.message).id,
      parent: event.parent_tool_use_id,
    })),
  );
  const toolCalls = blocks
    .filter(({ type }) => type === 'tool_use')
    .map(({ id, name, input, messageId, parent }): ToolCall => {
      const answer = blocks.find(({ tool_use_id }) => tool_use_id === id);
      const isError = !answer || answer.is_error === true;
      return {
        id: textOf(id),
        messageId: textOf(messageId),
        name: textOf(name),
        input: fieldsOf(input),
        resultText: resultText(answer?.content),
        isError,
        ...(textOf(parent) !== '' && { subagent: textOf(parent) }),
      };
    });
  const result = events.findLast(({ type }) => type === 'result');
  const [pluginError] = events.flatMap(({ plugin_errors }) => plugin_errors ?? []);
  return {
    result,
    output: textOf(result?.result),
    toolCalls,
    hooks: hookRuns({ events, calls: toolCalls }, registrations),
    missingTools: toolCalls
      .filter((call) => call.isError && call.resultText.includes(`No such tool available: ${call.name}`))
      .map(({ name }) => name),
    pluginError:
      pluginError === undefined
        ? undefined
        : textOf(fieldsOf(pluginError).message) || JSON.stringify(pluginError),
  };
}

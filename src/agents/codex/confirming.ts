// Codex starts hooks and commands alike by `bash -c`, and bash reads the file that BASH_ENV names before either.
import { join } from 'node:path';
import { fieldsOf, jsonLines, lookUp, stringsIn, textOf, tryJson, type Fields } from '../../base/fields.js';
import { shellQuoted } from '../../base/quoting.js';
import { escapeRegex } from '../../base/regex.js';
import { PLACES } from '../../sandbox/spec.js';
import {
  filterScript,
  lastWords,
  mcpAnswers,
  noWay,
  type AskCli,
  type Confirming,
  type EventPlan,
  type EventRequest,
  type Listing,
  type PlannedTurn,
  type SessionRequest,
  type SessionSetUp,
  witnessHooks,
} from '../confirming.js';
import type { Registration } from '../registration.js';
import type { Turn } from '../script.js';
import { PATCH_MODEL, USAGE } from './model-api.js';

const MARKETPLACE = 'hookgold';
// Under the tokens that each scripted reply claims, and so it compacts after the first.
const COMPACTING = {
  turns: [{ turn: { tool: 'Bash', input: { command: 'true' } } }],
  args: ['-c', `model_auto_compact_token_limit=${USAGE.total_tokens}`],
};

export const confirming: Confirming = {
  plan,
  setUp,
  list,
  alsoReads: ['.codex/config.toml', '.codex/rules/*.rules'],
  ownEnvironment: /^(?:SCRIPTED_KEY|BASH_ENV)$/,
};

function plan(request: EventRequest): EventPlan | string {
  const {
    event,
    inputs: [input],
  } = request;
  if (['PreToolUse', 'PermissionRequest', 'PostToolUse'].includes(event)) return toolPlan(request);
  const plans: Record<string, EventPlan | undefined> = {
    UserPromptSubmit: { prompts: [textOf(input.prompt)] },
    SessionStart: lookUp<EventPlan>(
      { startup: {}, resume: { prompts: ['go', 'go'] }, compact: COMPACTING },
      input.source,
    ),
    SessionEnd: {},
    Stop: { turns: lastWords(input) },
    SubagentStart: inSubagent([]),
    SubagentStop: inSubagent(lastWords(input)),
    PreCompact: COMPACTING,
    PostCompact: COMPACTING,
  };
  return lookUp(plans, event) ?? noWay(event, input.source);
}

function toolPlan(request: EventRequest): EventPlan | string {
  const { event, inputs, stated, programs } = request;
  const tools = inputs.map(({ tool_name }) => textOf(tool_name));
  const other = tools.find((name) => !/^(?:Bash|apply_patch|spawn_agent|mcp__.+)$/.test(name));
  if (other !== undefined) return `Codex cannot be made to call ${other}`;
  const asks = event === 'PermissionRequest';
  const turns = inputs.map(({ tool_name, tool_input }, call): PlannedTurn => {
    const input = fieldsOf(tool_input);
    const escalated = {
      cmd: input.command,
      sandbox_permissions: 'require_escalated',
      justification: textOf(input.description) || 'It is needed.',
    };
    return {
      call,
      turn:
        asks && tool_name === 'Bash'
          ? { tool: 'exec_command', input: escalated }
          : { tool: textOf(tool_name), input },
    };
  });
  const servers = [...mcpAnswers(request)].flatMap(([name, answers]) => [
    '-c',
    `mcp_servers.${name}={command=${JSON.stringify(`${programs}/mcp`)},args=[${JSON.stringify(JSON.stringify(answers))}],required=true,default_tools_approval_mode="${asks ? 'prompt' : 'approve'}"}`,
  ]);
  const args = [
    ...servers,
    ...(tools.includes('apply_patch') ? PATCH_MODEL : []),
    ...(asks ? ['--approve-for-me'] : []),
  ];
  return { ...(stated.agent_id === undefined ? { turns } : inSubagent(turns)), args };
}

function inSubagent(subagentTurns: PlannedTurn[]): EventPlan {
  const waiting = ({ input }: Fields): Turn => {
    const id = fieldsOf(
      tryJson(
        textOf(
          [input]
            .flat()
            .map(fieldsOf)
            .findLast(({ output }) => output)?.output,
        ),
      ),
    ).agent_id;
    return { tool: 'wait_agent', input: { targets: [id] } };
  };
  return {
    turns: [{ turn: { tool: 'spawn_agent', input: { message: 'go' } } }, { turn: waiting }],
    subagentTurns,
  };
}

function setUp(request: SessionRequest): SessionSetUp {
  const { plugins, registrations, programs, actual } = request;
  // It fills in a plugin's folders before bash sees the command.
  const patterns = registrations.map(({ command, source }) =>
    (source.plugin ? command.split(/\$\{(?:CLAUDE_)?PLUGIN_(?:ROOT|DATA)\}/) : [command])
      .map(shellQuoted)
      .join('*'),
  );
  const unlisted = plugins.filter(({ marketplace }) => !marketplace);
  const own = {
    name: MARKETPLACE,
    plugins: unlisted.map(({ name, root }) => ({
      name,
      source: { source: 'local', path: `./${join('repo', root)}` },
    })),
  };
  const enabled = ['-c', `features.plugins=${plugins.length > 0}`];
  const marketplaces = new Set(
    plugins.map(({ marketplace }) => actual(marketplace ? PLACES.repo : `${PLACES.home}/.hookgold`)),
  );
  const settings = [
    'features.shell_snapshot=false',
    'allow_login_shell=false',
    'model_provider="scripted"',
    'shell_environment_policy.include_only=[]',
    // In Codex's own sandbox a first-level bash takes itself for a remote shell, and then does not read BASH_ENV.
    'shell_environment_policy.set.SHLVL="2"',
    `shell_environment_policy.set.BASH_ENV=${JSON.stringify(`${programs}/output`)}`,
  ];
  return {
    home: {
      '.codex/hooks.json': JSON.stringify({ hooks: witnessHooks(request) }),
      ...(unlisted.length > 0 && { '.hookgold/.agents/plugins/marketplace.json': JSON.stringify(own) }),
    },
    programs: {
      filter: `set -- "$BASH_EXECUTION_STRING"\nunset BASH_ENV\n${filterScript(patterns, programs, '"$BASH" -c "$1"')}`,
    },
    before: [
      ...[...marketplaces].map((folder) => [...enabled, 'plugin', 'marketplace', 'add', folder]),
      ...plugins.map(({ name, marketplace }) => [
        ...enabled,
        'plugin',
        'add',
        `${name}@${marketplace?.name ?? MARKETPLACE}`,
      ]),
    ],
    args: [...enabled, ...settings.flatMap((setting) => ['-c', setting])],
    env: { BASH_ENV: `${programs}/filter` },
  };
}

async function list(ask: AskCli, args: string[], project: string): Promise<Listing | undefined> {
  const requests = [
    { id: 1, method: 'initialize', params: { clientInfo: { name: 'hookgold', version: '0' } } },
    { method: 'initialized' },
    { id: 2, method: 'hooks/list', params: { cwds: [project] } },
  ];
  const stdout = await ask(
    [...args, 'app-server'],
    requests.map((request) => `${JSON.stringify(request)}\n`).join(''),
    /"id":2\b.*\n/,
  );
  const [answer] = [fieldsOf(jsonLines(stdout).find(({ id }) => id === 2)?.result).data].flat().map(fieldsOf);
  if (!Array.isArray(answer?.hooks)) return undefined;
  const hooks = answer.hooks.map(fieldsOf).filter(({ enabled }) => enabled !== false);
  const said = [
    ...stringsIn(answer.warnings),
    ...[answer.errors ?? []].flat().map((error) => textOf(fieldsOf(error).message)),
  ];
  const isSame = ({ command, source }: Registration, hook: Fields): boolean =>
    source.plugin
      ? hook.source === 'plugin' &&
        new RegExp(
          `^${command
            .split(/\$\{\w+\}/)
            .map(escapeRegex)
            .join('.*')}$`,
          's',
        ).test(textOf(hook.command))
      : hook.command === command && textOf(hook.sourcePath).endsWith(source.file);
  return {
    has: (registration) =>
      hooks.some(
        (hook) =>
          textOf(hook.eventName).toLowerCase() === registration.event.toLowerCase() &&
          isSame(registration, hook),
      ),
    // It also warns of what it merely adjusts.
    errors: said
      .filter((text) => !/^(?:clamping|loading hooks from both)/.test(text))
      .map((cause) => ({ file: /\/[^:\n]*?\.(?:json|toml)/.exec(cause)?.[0] ?? '', cause })),
  };
}

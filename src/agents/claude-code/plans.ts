// How to make Claude Code raise each event.
import { fieldsOf, lookUp, textOf, type Fields } from '../../base/fields.js';
import {
  lastWords,
  mcpAnswers,
  noWay,
  type EventPlan,
  type EventRequest,
  type PlannedTurn,
} from '../confirming.js';
import { PERMISSION_MODES, isToolEvent } from '../events.js';
import type { Scope } from '../registration.js';
import { BUILT_IN_TOOLS } from './tools.js';

const BUILT_IN_SUBAGENTS = ['general-purpose', 'Explore', 'Plan', 'statusline-setup'];
// These only touch files, or are played by hookgold. Any other might run a command or reach the network.
const CONTAINED =
  /^(?:Bash|Read|Write|Edit|NotebookEdit|Glob|Grep|Agent|Skill|StructuredOutput|TodoWrite|Task(?:Create|Update|Get|List)|Web(?:Fetch|Search)|mcp__.*)$/;

export function plan(request: EventRequest): EventPlan | string {
  const {
    event,
    inputs: [input],
    registrations,
  } = request;
  const mode = textOf(input.permission_mode);
  const scoped = registrations.every(({ source }) => source.scope) ? registrations[0]?.source : undefined;
  const own = isToolEvent(event) ? toolPlan(request, scoped?.scope) : otherPlan(event, input, scoped?.scope);
  if (typeof own === 'string') return own;
  const args = [
    '--permission-mode',
    // In auto mode the CLI has a model judge each call, which no script stands in for.
    PERMISSION_MODES.includes(mode) && mode !== 'auto' ? mode : 'default',
    '--strict-mcp-config',
    ...(own.args ?? []),
  ];
  if (!scoped?.scope) return { ...own, args };
  const { kind, name } = scoped.scope;
  if (kind === 'subagent') return { ...own, args: own.subagentTurns ? args : [...args, '--agent', name] };
  if (own.prompts || event === 'SessionStart')
    return `a ${kind}'s hooks last only as long as the CLI runs, and a headless run has no ${event} after its first prompt`;
  return { ...own, args, prompts: [`/${scoped.plugin ? `${scoped.plugin.name}:` : ''}${name}`] };
}

function toolPlan(request: EventRequest, scope: Scope | undefined): EventPlan | string {
  const { event, inputs, stated, isApproved } = request;
  const tools = inputs.map(({ tool_name }) => textOf(tool_name));
  const uncontained = tools.find((name) => !CONTAINED.test(name));
  if (uncontained !== undefined) return `a call of ${uncontained} cannot be kept from taking effect`;
  if (!/^(?:PreToolUse|PermissionRequest|PostToolUse(?:Failure)?)$/.test(event)) return noWay(event);
  const turns = inputs.flatMap(({ tool_name, tool_input }, call): PlannedTurn[] => {
    const { file_path, notebook_path: path = file_path } = fieldsOf(tool_input);
    const made = {
      call,
      turn: {
        tool: textOf(tool_name),
        input: {
          ...fieldsOf(tool_input),
          ...(tool_name === 'Agent' && { run_in_background: false }),
          ...(tool_name === 'NotebookEdit' && { cell_id: fieldsOf(tool_input).cell_id ?? 'one' }),
        },
      },
    };
    // It changes no file that it has not read.
    return /^(?:Write|(?:Notebook)?Edit)$/.test(textOf(tool_name))
      ? [{ turn: { tool: 'Read', input: { file_path: path } } }, made]
      : [made];
  });
  const mcpServers = [...mcpAnswers(request)].map(([name, answers]) => [
    name,
    { command: `${request.programs}/mcp`, args: [JSON.stringify(answers)] },
  ]);
  const args = [
    ...(isApproved ? tools : [])
      .concat(tools.includes('Read') ? [] : 'Read')
      .map((name) => `--allowedTools=${name}`),
    ...(mcpServers.length > 0
      ? [`--mcp-config=${JSON.stringify({ mcpServers: Object.fromEntries(mcpServers) })}`]
      : []),
    ...(tools.includes('StructuredOutput') ? ['--json-schema', '{"type":"object"}'] : []),
    `--tools=${BUILT_IN_TOOLS.join()}`,
  ];
  if (stated.agent_id === undefined && scope?.kind !== 'subagent') return { turns, args };
  const subagent = inSubagent(stated, scope, turns);
  return { ...subagent, args: [...args, ...(subagent.args ?? [])] };
}

function otherPlan(event: string, input: Fields, scope: Scope | undefined): EventPlan | string {
  const compacting = { prompts: ['go', `/compact ${textOf(input.custom_instructions)}`.trim(), 'go'] };
  const command = textOf(input.command_name);
  const plans: Record<string, EventPlan | undefined> = {
    UserPromptSubmit: { prompts: [textOf(input.prompt)] },
    UserPromptExpansion: /^[\w:-]+$/.test(command)
      ? {
          prompts: [`/${command} ${textOf(input.command_args)}`.trim()],
          files: { [`.claude/commands/${command.replaceAll(':', '/')}.md`]: 'Go.' },
        }
      : undefined,
    SessionStart: lookUp<EventPlan>(
      {
        startup: {},
        resume: { prompts: ['go', 'go'] },
        compact: compacting,
        clear: { prompts: [userMessages('/clear', 'go')], args: ['--input-format', 'stream-json'] },
      },
      input.source,
    ),
    SessionEnd: lookUp<EventPlan>({ other: {}, clear: { prompts: ['/clear'] } }, input.reason),
    Setup: lookUp({ init: { args: ['--init'] }, maintenance: { args: ['--maintenance'] } }, input.trigger),
    Stop: { turns: lastWords(input) },
    SubagentStart: inSubagent(input, scope, []),
    SubagentStop: inSubagent(input, scope, lastWords(input)),
    PreCompact: input.trigger === 'manual' ? compacting : undefined,
    PostCompact: input.trigger === 'manual' ? compacting : undefined,
  };
  return (
    lookUp(plans, event) ??
    noWay(event, event in plans ? (input.source ?? input.reason ?? input.trigger) : undefined)
  );
}

function inSubagent(
  { agent_type }: Fields,
  scope: Scope | undefined,
  subagentTurns: PlannedTurn[],
): EventPlan {
  const type = scope?.kind === 'subagent' ? scope.name : textOf(agent_type) || 'general-purpose';
  const isDefined = scope?.kind === 'subagent' || BUILT_IN_SUBAGENTS.includes(type) || type.includes(':');
  return {
    turns: [
      {
        turn: {
          tool: 'Agent',
          input: { description: 'work', prompt: 'go', subagent_type: type, run_in_background: false },
        },
      },
    ],
    subagentTurns,
    args: isDefined
      ? []
      : ['--agents', JSON.stringify({ [type]: { description: 'Works.', prompt: 'Work.' } })],
  };
}

function userMessages(...texts: string[]): string {
  return texts
    .map((content) => `${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`)
    .join('');
}

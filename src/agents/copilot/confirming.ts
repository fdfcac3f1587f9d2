import { join } from 'node:path';
import { textOf, lookUp } from '../../base/fields.js';
import { PLACES } from '../../sandbox/spec.js';
import { withoutSecrets } from '../claude-code/confirming.js';
import {
  throughBashEnv,
  type Confirming,
  witnessHooks,
  type EventRequest,
  type EventPlan,
  toolPlanFor,
  lastWords,
  noWay,
  type PlannedTurn,
} from '../confirming.js';
import { isToolEvent } from '../events.js';

export const confirming: Confirming = {
  plan,
  alsoReads: ['.github/copilot/settings.local.json'],
  withoutSecrets,
  setUp(request) {
    const { plugins, servers = {}, actual } = request;
    return {
      ...throughBashEnv(request, 'COPILOT_PROJECT_DIR'),
      // A deny skips the hooks after it, and the user's come first.
      home: {
        '.copilot/hooks/witness.json': JSON.stringify({ hooks: witnessHooks(request) }),
        '.copilot/mcp-config.json': JSON.stringify({ mcpServers: servers }),
      },
      before: [],
      args: [
        '--bash-env=on',
        ...plugins.flatMap(({ root }) => ['--plugin-dir', actual(join(PLACES.repo, root))]),
      ],
    };
  },
  ownEnvironment: /^(?:BASH_ENV|SSL_CERT_FILE|COPILOT_(?:MODEL|PKG_CACHE_HOME|PROVIDER_.*))$/,
};

function plan(request: EventRequest): EventPlan | string {
  const {
    event,
    inputs: [input],
    stated,
    isApproved,
  } = request;
  const approval = isApproved ? ['--allow-all-tools'] : [];
  if (isToolEvent(event)) {
    const calls = toolPlanFor('Copilot CLI', request, /^(?:Bash|Write|Edit|Read|Glob|Grep|Agent|mcp__.+)$/);
    if (typeof calls === 'string') return calls;
    return { ...calls, ...(stated.agent_id !== undefined && inSubagent(calls.turns ?? [])), args: approval };
  }
  const plans: Record<string, EventPlan | undefined> = {
    UserPromptSubmit: { prompts: [textOf(input.prompt)] },
    SessionStart: lookUp<EventPlan>({ startup: {}, resume: { prompts: ['go', 'go'] } }, input.source),
    SessionEnd: {},
    Stop: { turns: lastWords(input) },
    SubagentStart: inSubagent([]),
    SubagentStop: inSubagent(lastWords(input)),
  };
  return lookUp(plans, event) ?? noWay(event, input.source);
}

function inSubagent(subagentTurns: PlannedTurn[]): EventPlan {
  return { turns: [{ turn: { tool: 'Agent', input: { prompt: 'go' } } }], subagentTurns };
}

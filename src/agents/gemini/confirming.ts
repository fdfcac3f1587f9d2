import { textOf, lookUp } from '../../base/fields.js';
import {
  throughBashEnv,
  type Confirming,
  witnessHooks,
  type EventRequest,
  type EventPlan,
  toolPlanFor,
  lastWords,
  noWay,
} from '../confirming.js';
import { isToolEvent } from '../events.js';
import { userSettings } from './cli.js';
import { NAMES_OF_EVENTS } from './translation.js';

export const confirming: Confirming = {
  plan,
  alsoReads: ['.gemini/policies/*.toml'],
  setUp: (request) => ({
    ...throughBashEnv(request, 'GEMINI_PROJECT_DIR'),
    home: userSettings({ hooks: witnessHooks(request, NAMES_OF_EVENTS), mcpServers: request.servers }),
    before: [],
    args: [],
  }),
  ownEnvironment: /^(?:BASH_ENV|GEMINI_API_KEY|GOOGLE_GEMINI_BASE_URL|GEMINI_CLI_.*)$/,
};

function plan(request: EventRequest): EventPlan | string {
  const {
    event,
    inputs: [input],
    decision,
  } = request;
  if (decision === 'ask') return 'a headless Gemini CLI waits for ever on a hook that asks';
  if (isToolEvent(event))
    return toolPlanFor(
      'Gemini CLI',
      request,
      /^(?:Bash|Write|Edit|Read|Glob|Grep|Agent|list_directory|mcp__.+)$/,
    );
  const plans: Record<string, EventPlan | undefined> = {
    UserPromptSubmit: { prompts: [textOf(input.prompt)] },
    SessionStart: lookUp<EventPlan>({ startup: {}, resume: { prompts: ['go', 'go'] } }, input.source),
    SessionEnd: {},
    Stop: { turns: lastWords(input) },
    // It comes before every request.
    PreCompact: {},
  };
  return lookUp(plans, event) ?? noWay(event, input.source);
}

// What the hooks add to a session's start, a prompt and a tool call.
import type { Agent } from '../../agents/agent.js';
import { hasTool } from '../../agents/matcher.js';
import type { Registration } from '../../agents/registration.js';
import { textOf, type Fields } from '../../base/fields.js';
import { withPlayOf } from '../../cases/record/draft.js';
import { callOf, filesOfCall } from '../../events/from-flags.js';
import { makeEvent } from '../../events/make.js';
import { stateFor } from '../../explore/states.js';
import { playInRepository } from '../../play/as-agent.js';
import { altered } from '../../play/plan.js';
import { ownedBy, routes } from '../../play/route.js';
import type { Session } from '../../play/session.js';
import { existingScripts, registeredScripts } from '../../project/command-paths.js';
import { sourceOf } from '../../project/hook-files.js';
import { isGuest, type Hook } from '../../project/hook.js';
import { everyHook } from '../../project/project.js';
import { textOfHook } from '../../project/users.js';
import type { Inspected } from './result.js';

/** One hook's share of one call. */
export interface Cost {
  hook: Hook;
  ms: number;
  characters: number;
}

const LONGEST_MS = 10_000;
const TOOLS = [callOf('Bash', { command: 'git status' }), callOf('Edit', { file: 'src/cart.ts' })];
const CALLS: [event: string, fields: Fields][] = [
  ['SessionStart', { source: 'startup' }],
  ['UserPromptSubmit', { prompt: 'Add tax to the cart, and run the tests.' }],
  ...TOOLS.flatMap((call): [string, Fields][] => [
    ['PreToolUse', call],
    ['PostToolUse', call],
  ]),
  ['Stop', {}],
];

/** Plays each call through the hooks that the agent calls for it. Nothing watches them here, since that costs time. */
export async function everydayCalls(
  session: Session,
  agent: Agent,
): Promise<{ calls: Inspected['calls']; costs: Cost[] }> {
  const { project } = session;
  const hooks = everyHook(project);
  const work = CALLS.filter(
    ([event, { tool_name }]) =>
      agent.events.includes(event) && (!tool_name || hasTool(agent, textOf(tool_name))),
  ).flatMap(([event, fields]) => {
    const input = makeEvent(agent, event, fields);
    return routes(agent, ownedBy(agent, project.registry.registrations), input).flatMap(
      ({ registration, skipped, onlyAfter }) => {
        const hook = hooks.find(({ registrations }) => registrations.includes(registration));
        return hook && !skipped && !onlyAfter ? { event, input, hook, registration } : [];
      },
    );
  });
  const played = await session.each(
    work,
    async (each) => {
      const { event, input, hook, registration } = each;
      const root = hook.personal?.root ?? session.root;
      const { files, ...state } = stateFor(textOfHook(root, hook), event);
      const settings = { agent: agent.name, timeout_ms: LONGEST_MS };
      const draft = {
        ...state,
        input,
        settings,
        files: { ...(isGuest(hook) && files), ...filesOfCall(event, input) },
      };
      const { results, last } = await withPlayOf(hook, draft, (plan) =>
        playInRepository(session, altered(plan, { sees: { wholeRepository: !isGuest(hook) } }), registration),
      );
      const characters = last?.outcome?.modelSees.join('').length ?? 0;
      return {
        ...each,
        ms: Math.round(results[0]?.elapsedMs ?? 0),
        characters,
        identity: identityOf(root, registration),
      };
    },
    'everyday calls',
  );
  const calls = [...new Set(played.map(({ input }) => input))].map((input) => {
    const own = played.filter((each) => each.input === input);
    const awaited = own.filter(({ registration }) => !registration.async);
    const repeated = own.filter((each) =>
      own.some((other) => other !== each && other.identity === each.identity),
    );
    return {
      event: textOf(input.hook_event_name),
      tool: textOf(input.tool_name) || null,
      hooks: awaited.map(({ hook }) => hook.name),
      ms: awaited.reduce((sum, { ms }) => sum + ms, 0),
      context_chars: own.reduce((sum, { characters }) => sum + characters, 0),
      twice: [...new Set(repeated.map(({ hook }) => hook.name))],
    };
  });
  return { calls, costs: played };
}

// Two copies of one script with the same arguments are one hook, however each is started.
function identityOf(root: string, registration: Registration): string {
  const { command, args = [] } = registration;
  const line = [command, ...args].join(' ');
  const scripts = existingScripts(root, registeredScripts(root, registration));
  const name = scripts.at(-1)?.split('/').at(-1);
  if (name === undefined) return line.trim();
  const rest = line.slice(line.lastIndexOf(name) + name.length).replaceAll(/["'\s]/g, '');
  return JSON.stringify([scripts.map((script) => sourceOf(root, script)), rest]);
}

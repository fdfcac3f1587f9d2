// How a case's calls fare through their hook's registrations. Several rules ask.
import type { Agent } from '../agents/agent.js';
import { isToolEvent } from '../agents/events.js';
import { agentNamed } from '../agents/lookup.js';
import { hasTool, matcherAccepts } from '../agents/matcher.js';
import type { Declared, Registration } from '../agents/registration.js';
import { inOwnNames } from '../agents/translation.js';
import { textOf } from '../base/fields.js';
import { makeEvent } from '../events/make.js';
import { through, playNearOrInRepository } from '../play/as-agent.js';
import { playVariant, isKept, isLost, type Baseline } from '../play/change.js';
import { sentEventOf } from '../play/changes/event.js';
import { hasJob, replies, blocks } from '../play/effect.js';
import { type Play, endingIn, type Start, altered, withoutExpectations } from '../play/plan.js';
import type { Played } from '../play/result.js';
import { onEvent, ownedBy, selecting } from '../play/route.js';
import { registrationsUnder } from '../project/hook-agent.js';
import type { CheckedHook, ActingCall, CaseCall } from './subjects.js';

export function matcherFix({ event, ownEvent, source, matcher = '', if: condition }: Declared): string {
  if (/^mcp__[a-z\d-]+$/i.test(matcher)) return `For all the tools of that server, write "${matcher}__.*".`;
  if (condition && /\)\s*[|,]/.test(condition)) return 'Register the hook once for each "if".';
  if (event === 'FileChanged') return 'Name each file to watch, as in ".env|app.cfg".';
  const agent = agentNamed(source.agent);
  const isListLost = matcher.includes('|') && !matcherAccepts(agent, 'a|b', 'a', { event, ownEvent });
  if (!isToolEvent(event))
    return `${event} has no tool call. Leave out "if", and the matcher too unless it names values that the event has.${isListLost ? ' Here a matcher is one value, so give each a group of its own.' : ''}`;
  const names = ['Bash', 'Write'].map((tool_name) => {
    const { tool_name: name, toolName = name } = inOwnNames(agent, { tool_name }, event, ownEvent);
    return textOf(toolName);
  });
  const byArguments = agent.conditions ? 'add "if": "Bash(git *)"' : 'test them in the hook';
  return `A matcher is tool names, as in "${names.join('|')}", or a regex over the name. To select by arguments, ${byArguments}.`;
}

/** One agent's registrations of a hook, none of which it would call for a case. */
export interface Uncalled {
  call: CaseCall;
  registrations: Registration[];
  /** The first of them that is on the case's event. */
  onEvent: Registration | undefined;
}

/** How one agent would come to make a case's call. */
interface Way {
  /** The call as a play under that agent. */
  plan: Play;
  firing: Registration[];
  uncalled?: Uncalled;
}

/** For each agent that registers the hook, how it would come to make this call. */
export function waysOf(block: ActingCall): Way[] {
  const { hook, chosen, event, input, canStart } = block;
  const all = canStart ? registrationsUnder(hook, chosen) : [];
  return [...new Set(all.map(({ agent }) => agent))].map((agent) => {
    const own = all.flatMap((each) => (each.agent === agent ? each.registration : []));
    const firing = selecting(agent, own, event, input);
    const plan = altered(block.plan, { agent });
    // Under the case's agent or the chosen one, what the real event changes is for dead-on-real-input to say.
    const sent = agent === block.agent || chosen ? undefined : sentEventOf(plan);
    return {
      plan: sent ? endingIn(plan, sent) : plan,
      firing,
      ...(firing.length === 0 && canHappen(agent, block) && { uncalled: uncalled(block, own) }),
    };
  });
}

/** Whether this agent has the call's event and tool. A hook that serves two agents has cases that only one of them could send. */
export function canHappen(agent: Agent, { event, input, agent: own }: CaseCall): boolean {
  const tool = textOf(makeEvent(agent, event, input).tool_name);
  const canCall = tool === '' || hasTool(agent, tool) || (agent === own && agent.mayHaveTool(tool));
  return agent.events.includes(event) && canCall;
}

/** Plays a call under the agent of `--agent`, if that is another than its own and has its event. */
export async function asChosen(call: ActingCall, start: Start = {}): Promise<Played | undefined> {
  const { chosen, agent, event, plan } = call;
  if (!chosen || chosen === agent || !chosen.events.includes(event)) return undefined;
  return playVariant(call, altered(plan, { agent: chosen, start }));
}

/** Whether the agent of `--agent` honours this block on no input, in whichever names it is sent. */
export async function isLostUnderChosen(block: ActingCall): Promise<boolean> {
  for (const start of [{}, { untranslated: true }]) {
    const played = await asChosen(block, start);
    if (!played || !isLost(block, played)) return false;
  }
  return true;
}

function uncalled(call: CaseCall, registrations: Registration[]): Uncalled {
  return { call, registrations, onEvent: onEvent(call.agent, registrations, call.event)[0] };
}

/** The same play, whose last step must leave the files that the call's case expects. */
export function expectingFiles({ call: { expectation }, effect }: CaseCall, plan: Play): Play {
  const last = plan.steps.at(-1);
  if (!expectation || !last || replies(effect) || !hasJob(effect)) return plan;
  const { exit_code = 0, files, expect_file } = expectation.expected;
  const step = { ...last, expectation: { ...expectation, expected: { exit_code, files, expect_file } } };
  return { ...plan, steps: plan.steps.with(-1, step), records: { ...plan.records, writes: true } };
}

/** Plays a call through a registration. `last` may have had the whole repository in view. */
export function playThrough(
  call: CaseCall,
  registration: Registration,
  plan = call.plan,
): Promise<{ first: Played; last: Played }> {
  const registered = expectingFiles(call, through(plan, registration));
  return playNearOrInRepository(call.session, registered, (played) => isKept(call, played));
}

/** The hook's passing calls that do something other than block, each with the registrations that would make it. */
export function effectsOf({ hook, passed, canStart }: CheckedHook): {
  called: { call: CaseCall; firing: Registration[] }[];
  uncalled?: Uncalled;
} {
  const own = ({ agent }: CaseCall): Registration[] => ownedBy(agent, hook.registrations);
  const hasEffect = ({ effect, event }: CaseCall): boolean =>
    !blocks(effect) && (hasJob(effect) || event === 'SessionEnd');
  const acting = canStart ? passed.filter((call) => hasEffect(call) && own(call).length > 0) : [];
  const called = acting
    .map((call) => ({ call, firing: selecting(call.agent, own(call), call.event, call.input) }))
    .filter(({ firing }) => firing.length > 0);
  const [first] = acting;
  // A general hook may have cases for more calls than it is registered for, but not only those.
  if (!first || called.length > 0 || passed.some(({ effect }) => blocks(effect))) return { called };
  return { called, uncalled: uncalled(first, own(first)) };
}

/** The call as the agent would start it, if what the hook does survives that. */
export async function asRegistered(call: ActingCall): Promise<Baseline | undefined> {
  const { session, hook, agent, event, input, effect, canStart } = call;
  if (hook.registrations.length === 0) return hook.command === undefined ? call : undefined;
  const own = ownedBy(agent, hook.registrations).filter(({ isForeign }) => !isForeign);
  const [registration] = canStart ? selecting(agent, own, event, input) : [];
  const played = registration && (await playThrough(call, registration)).last;
  return played && isKept(call, played)
    ? { session, plan: withoutExpectations(played.plan), effect }
    : undefined;
}

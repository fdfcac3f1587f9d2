import { extname } from 'node:path';
import type { Agent } from '../../agents/agent.js';
import { where, type Registration } from '../../agents/registration.js';
import { stops } from '../../agents/reply.js';
import { firstOfEach } from '../../base/lists.js';
import { HANDLER_PROGRAMS } from '../../languages/lookup.js';
import { asInProject, timeoutUnder } from '../../project/variation.js';
import { decides, keeps } from '../effects.js';
import { effectsOf, fateThrough, routesOf, type Fate, type Uncalled } from '../registered.js';
import type { Problem, Rule } from '../rule.js';
import type { BlockingCall, CaseCall, CheckedHook, FailedCase } from '../subjects.js';

export const differsWhenRegistered: Rule = {
  id: 'differs-when-registered',
  level: 'fault',
  cause:
    'A case loses its block, its approval or its text for the model through the registration (its command, interpreter, event, timeout or `async`), or its block under `--agent`.',
  fix: 'Register it as its cases run it.',
  on: {
    brokenCase: passesByItself,
    block: async (block) => [await underChosenAgent(block), ...(await lostBlocks(block))],
    hook: lostEffects,
  },
};

// For a failing case that is started by its registration.
async function passesByItself({ hook, attempt, again }: FailedCase): Promise<Problem | undefined> {
  const {
    script = '',
    command,
    handlers,
    registrations: [registration],
  } = hook;
  const isBlocked = stops(attempt.calls.at(-1)?.outcome?.decision);
  if (
    isBlocked ||
    !registration ||
    command !== undefined ||
    handlers.length > 0 ||
    !(extname(script) in HANDLER_PROGRAMS)
  )
    return undefined;
  const { status, holds } = await again({ bare: true });
  if (status !== 'pass' || !holds) return undefined;
  return {
    message: `${script} blocks this case, but not when it is started by \`${registration.command}\`.`,
    fix: 'Register it with its own interpreter, and keep its exit code.',
  };
}

async function underChosenAgent({
  chosen,
  agent,
  input,
  replay,
}: BlockingCall): Promise<Problem | undefined> {
  if (!chosen || chosen === agent) return undefined;
  const { holds, why } = await replay([input], { settings: { agent: chosen.name } });
  if (holds) return undefined;
  return {
    message: `It stops blocking under ${chosen.title}: ${why}.`,
    fix: `Exit 2 with a reason on stderr, which blocks under both agents, and depend on no variable that only ${agent.title} sets.`,
  };
}

function onOtherEvent(uncalled: Uncalled | undefined): Problem | undefined {
  if (!uncalled || uncalled.onEvent) return undefined;
  const { call, registrations } = uncalled;
  const events = [...new Set(registrations.map(where))].join(' and ');
  return {
    call,
    message: `The case is a ${call.event} event, but the hook is registered for ${events}.`,
    fix: `Register it for ${call.event}.`,
  };
}

// One registration that keeps what the hook does is enough.
async function lostThroughAll(
  registrations: Registration[],
  lost: (registration: Registration) => Promise<Problem | undefined>,
): Promise<Problem | undefined> {
  let first: Problem | undefined;
  for (const registration of registrations) {
    const problem = await lost(registration);
    if (!problem) return undefined;
    first ??= problem;
  }
  return first;
}

async function lostBlocks(block: BlockingCall): Promise<(Problem | undefined)[]> {
  const problems: (Problem | undefined)[] = [];
  for (const route of routesOf(block)) {
    const lost = async (registration: Registration): Promise<Problem | undefined> =>
      explain(await fateThrough(block, route, registration), registration, route.agent, block);
    problems.push(onOtherEvent(route.uncalled) ?? (await lostThroughAll(route.firing, lost)));
  }
  return problems;
}

function explain(
  fate: Fate,
  registration: Registration,
  agent: Agent,
  block: BlockingCall,
): Problem | undefined {
  if (fate.kind === 'holds') return undefined;
  if (fate.kind === 'async')
    return {
      message: `Under ${where(registration)} it is "async": true, and an async hook never blocks.`,
      fix: 'Remove "async".',
    };
  const { why, last } = fate.attempt;
  if (fate.kind === 'timeout')
    return {
      message: `It is ${why}, its timeout under ${where(registration)}, and the action then goes ahead.`,
      fix: 'Raise "timeout", which is in seconds.',
    };
  const said = last?.stderr.trim().split('\n')[0]?.slice(0, 200);
  return {
    message: `It stops blocking when ${agent.title} starts it by \`${registration.command}\`: ${why}${said ? ` (${said})` : ''}.`,
    fix:
      agent === block.agent
        ? `Make the registered command start it as its cases do. The agent runs it with ${agent.shell}.`
        : `Reply in a way that ${agent.title} honours, and set "agent": "${agent.name}" for its cases.`,
  };
}

// The first call with an effect on each event is played again.
async function lostEffects(checked: CheckedHook): Promise<(Problem | undefined)[]> {
  const { called, uncalled } = effectsOf(checked);
  const problems = [onOtherEvent(uncalled)];
  for (const { call, firing } of firstOfEach(called, (each) => each.call.event))
    problems.push(await lostThroughAll(firing, (registration) => lostEffect(call, registration)));
  return problems;
}

async function lostEffect(call: CaseCall, registration: Registration): Promise<Problem | undefined> {
  const { agent, event, input } = call;
  // An async hook's text still reaches the model, later.
  if (registration.async) {
    const message = `Under ${where(registration)} it is "async": true, so the agent does not wait for its decision.`;
    return decides(call) ? { call, message, fix: 'Remove "async".' } : undefined;
  }
  const settings = {
    timeout_ms: timeoutUnder(registration.timeoutMs ?? agent.defaultTimeoutMs(event), call.settings),
  };
  const { first, last } = await asInProject(
    registration,
    (how) => call.replay([input], { ...how, settings }),
    (attempt) => keeps(call, attempt) || attempt.status === 'timeout',
  );
  if (first.status === 'timeout')
    return {
      call,
      message: `It is ${first.why}, its timeout under ${where(registration)}.`,
      fix: 'Set a longer "timeout", which is in seconds.',
    };
  if (keeps(call, last)) return undefined;
  return {
    call,
    message: `Its reply is lost when ${agent.title} starts it by \`${registration.command}\`: ${first.why}.`,
    fix: 'Make the registered command start it as its cases do, and keep its stdout.',
  };
}

import { extname } from 'node:path';
import type { Agent } from '../../agents/agent.js';
import { where, type Registration } from '../../agents/registration.js';
import { stops } from '../../agents/reply.js';
import { firstOfEach } from '../../base/lists.js';
import { HANDLER_PROGRAMS } from '../../languages/lookup.js';
import { registrationsFor } from '../../project/hook-agent.js';
import { asInProject, timeoutUnder } from '../../project/variation.js';
import { decides, keeps, isActing, watchedFor, loss, isUnheeded, withFilesOf } from '../effects.js';
import { exampleJson, portableReply } from '../example-replies.js';
import {
  effectsOf,
  fateThrough,
  routesOf,
  type Fate,
  type Uncalled,
  asChosen,
  callers,
  canHappen,
} from '../registered.js';
import type { Problem, Rule } from '../rule.js';
import type {
  BlockingCall,
  CaseCall,
  CheckedHook,
  FailedCase,
  PortedCall,
  RegisteredHook,
  FinishedCall,
} from '../subjects.js';

export const differsWhenRegistered: Rule = {
  id: 'differs-when-registered',
  level: 'fault',
  cause:
    'A case loses its block, its approval or its text for the model through the registration (its command, interpreter, event, timeout or `async`), or does otherwise under `--agent`.',
  fix: 'Register it as its cases run it.',
  on: {
    call: unheeded,
    registration: withoutArgs,
    brokenCase: passesByItself,
    block: async (block) => [await underChosenAgent(block), ...(await lostBlocks(block))],
    ported: otherwiseUnderChosen,
    hook: lostEffects,
  },
};

function unheeded(call: FinishedCall): Problem | undefined {
  const { agent, outcome, awaited, expected } = call;
  const example = awaited?.modelSees.length && exampleJson(call, 'inform');
  if (example && expected?.model_sees && outcome?.modelSees.length === 0 && !isUnheeded(call))
    return {
      message: `It is registered with "async": true, and then ${agent.title} does not give this text to the model.`,
      fix: `Remove "async", or print ${example}`,
    };
  return isUnheeded(call) && expected?.decision !== 'none'
    ? {
        message: `It is registered with "async": true, so ${agent.title} does not wait for its decision, and it never blocks.`,
        fix: 'Remove "async". If the agent is meant to carry on, state "decision": "none" in the case.',
      }
    : undefined;
}

// It is not tried so: a bare interpreter would run the case's input as its program.
function withoutArgs({ agent, registration }: RegisteredHook): Problem | undefined {
  return registration.dropsArgs && registration.args?.length
    ? {
        message: `${agent.title} ignores "args", so under ${where(registration)} it only runs \`${registration.command}\`.`,
        fix: 'Write the whole command line in "command".',
      }
    : undefined;
}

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

async function underChosenAgent(block: BlockingCall): Promise<Problem | undefined> {
  const { chosen, agent, event } = block;
  const attempt = await asChosen(block);
  if (!chosen || !attempt || attempt.holds || (await asChosen(block, { untranslated: true }))?.holds)
    return undefined;
  return {
    message: `It stops blocking under ${chosen.title}: ${attempt.why}.`,
    fix: `${portableReply([agent, chosen], event, 'block') ?? `No one reply blocks on ${event} under both agents.`} Depend on no variable that only ${agent.title} sets.`,
  };
}

// A call that it lets pass, under another agent than the case's.
async function otherwiseUnderChosen(call: PortedCall): Promise<Problem | undefined> {
  const { chosen, agent, event } = call;
  const [through] = callers(registrationsFor(call.hook, chosen), { ...call, agent: chosen });
  if (!through && call.hook.registrations.length > 0)
    return isActing(call) &&
      callers(registrationsFor(call.hook, agent), call).length > 0 &&
      canHappen(chosen, call)
      ? {
          message: `It acts on this case, but with its matcher ${chosen.title} would not call it.`,
          fix: `Match the names that ${chosen.title} has.`,
        }
      : undefined;
  const attempt = await asChosen(call, watchedFor(call));
  // A reply to an event that was not measured may count for anything.
  if (!attempt?.last?.outcome) return undefined;
  if (attempt.holds)
    return {
      message: `It lets this case pass under ${agent.title}, and blocks it under ${chosen.title}: ${attempt.why}.`,
      fix: 'Exit 0 where nothing is to be blocked.',
    };
  if (!isActing(call) || keeps(call, attempt)) return undefined;
  return {
    message: `Under ${chosen.title}, ${loss(call, attempt)}.`,
    fix:
      (!decides(call) && call.outcome?.modelSees.length && portableReply([agent, chosen], event, 'inform')) ||
      `Read the input, and reply, as ${chosen.title} has it.`,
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
  // A block that is lost however the hook is started has another cause.
  if ((await asChosen(block))?.holds === false) return [];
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
      fix: `Raise "timeout", which is in ${agent.timeoutUnit}.`,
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
    (how) => call.replay([input], { ...how, ...withFilesOf(call), settings }),
    (attempt) => keeps(call, attempt) || attempt.status === 'timeout',
  );
  if (first.status === 'timeout')
    return {
      call,
      message: `It is ${first.why}, its timeout under ${where(registration)}.`,
      fix: `Set a longer "timeout", which is in ${agent.timeoutUnit}.`,
    };
  if (keeps(call, last)) return undefined;
  return {
    call,
    message: `When ${agent.title} starts it by \`${registration.command}\`, ${loss(call, first)}.`,
    fix: 'Make the registered command start it as its cases do, and keep its stdout.',
  };
}

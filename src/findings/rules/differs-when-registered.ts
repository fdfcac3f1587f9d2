import { extname } from 'node:path';
import type { Agent } from '../../agents/agent.js';
import { where, type Registration } from '../../agents/registration.js';
import { firstOfEach } from '../../base/lists.js';
import { HANDLER_PROGRAMS } from '../../languages/lookup.js';
import { isLost, isKept } from '../../play/change.js';
import { hasJob, blocks, jobOf, NOTHING, effectOfOutcome, decides } from '../../play/effect.js';
import { type Play, altered } from '../../play/plan.js';
import { play } from '../../play/play.js';
import { isUnheeded, type Replied, describeLoss } from '../../play/result.js';
import { agentLimitMs, selecting } from '../../play/route.js';
import { registrationsFor } from '../../project/hook-agent.js';
import { exampleJson, portableReply } from '../example-replies.js';
import {
  waysOf,
  isLostUnderChosen,
  playThrough,
  effectsOf,
  type Uncalled,
  asChosen,
  canHappen,
} from '../registered.js';
import type { Problem, Rule } from '../rule.js';
import type { ActingCall, CaseCall, CheckedHook, FailedCase, RegisteredHook } from '../subjects.js';

export const differsWhenRegistered: Rule = {
  id: 'differs-when-registered',
  level: 'fault',
  cause:
    'A case loses its block, its approval or its text for the model through the registration (its command, interpreter, event, timeout or `async`), or does otherwise under `--agent`.',
  fix: 'Register it as its cases run it.',
  harm: 'dead',
  on: {
    call: unheeded,
    registration: withoutArgs,
    brokenCase: passesByItself,
    block: async (block) => [await underChosenAgent(block), ...(await lostBlocks(block))],
    ported: otherwiseUnderChosen,
    hook: lostEffects,
  },
};

function unheeded(call: Replied): Problem | undefined {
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
async function passesByItself({
  session,
  played: { plan, results },
}: FailedCase): Promise<Problem | undefined> {
  const { script = '', command, handlers, registrations } = plan.hook;
  const [registration] = registrations;
  const isStartedByIt = command === undefined && handlers.length === 0 && extname(script) in HANDLER_PROGRAMS;
  if (!registration || !isStartedByIt || blocks(results.at(-1)?.effect ?? NOTHING)) return undefined;
  const { status, effect } = await play(session, altered(plan, { start: { bare: true } }));
  if (status !== 'pass' || !blocks(effect)) return undefined;
  return {
    message: `${script} blocks this case, but not when it is started by \`${registration.command}\`.`,
    fix: 'Register it with its own interpreter, and keep its exit code.',
  };
}

async function underChosenAgent(block: ActingCall): Promise<Problem | undefined> {
  const { chosen, agent, event } = block;
  if (!chosen || !(await isLostUnderChosen(block))) return undefined;
  return {
    message: `It stops blocking under ${chosen.title}: ${(await asChosen(block))?.why}.`,
    fix: `${portableReply([agent, chosen], event, 'block') ?? `No one reply blocks on ${event} under both agents.`} Depend on no variable that only ${agent.title} sets.`,
  };
}

// For a call that it lets pass, under another agent than the case's.
async function otherwiseUnderChosen(call: ActingCall): Promise<Problem | undefined> {
  const { hook, agent, chosen = agent, event, input, effect } = call;
  const isCalledBy = (each: Agent): boolean =>
    selecting(each, registrationsFor(hook, each), event, input).length > 0;
  if (!isCalledBy(chosen) && hook.registrations.length > 0)
    return hasJob(effect) && isCalledBy(agent) && canHappen(chosen, call)
      ? {
          message: `It acts on this case, but with its matcher ${chosen.title} would not call it.`,
          fix: `Match the names that ${chosen.title} has.`,
        }
      : undefined;
  const played = await asChosen(call);
  // A reply to an event that was not measured may count for anything.
  if (!played?.last?.outcome) return undefined;
  if (blocks(played.effect))
    return {
      message: `It lets this case pass under ${agent.title}, and blocks it under ${chosen.title}: ${played.why}.`,
      fix: 'Exit 0 where nothing is to be blocked.',
    };
  if (!isLost(call, played)) return undefined;
  return {
    message: `Under ${chosen.title}, ${describeLoss(effect, played)}.`,
    fix:
      (!decides(effect) && effect.tellsModel && portableReply([agent, chosen], event, 'inform')) ||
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

async function lostBlocks(block: ActingCall): Promise<(Problem | undefined)[]> {
  const underChosen = await asChosen(block);
  // A block that is lost however the hook is started has another cause.
  if (underChosen && !isKept(block, underChosen)) return [];
  const problems: (Problem | undefined)[] = [];
  for (const { plan, firing, uncalled } of waysOf(block))
    problems.push(onOtherEvent(uncalled) ?? (await lostThroughAll(block, plan, firing)));
  return problems;
}

// The first call with an effect on each event is played again.
async function lostEffects(checked: CheckedHook): Promise<(Problem | undefined)[]> {
  const { called, uncalled } = effectsOf(checked);
  const problems = [onOtherEvent(uncalled)];
  for (const { call, firing } of firstOfEach(called, (each) => each.call.event))
    problems.push(await lostThroughAll(call, call.plan, firing));
  return problems;
}

// One registration that keeps what the hook does is enough.
async function lostThroughAll(
  call: CaseCall,
  plan: Play,
  firing: Registration[],
): Promise<Problem | undefined> {
  let first: Problem | undefined;
  for (const registration of firing) {
    const problem = registration.isForeign ? undefined : await lostThrough(call, plan, registration);
    if (!problem) return undefined;
    first ??= { call, ...problem };
  }
  return first;
}

async function lostThrough(
  call: CaseCall,
  plan: Play,
  registration: Registration,
): Promise<Problem | undefined> {
  const { agent } = plan;
  const { first, last } = await playThrough(call, registration, plan);
  const [result] = first.results.slice(-1);
  if (result?.kind === 'timeout' && result.limit === 'agent' && !blocks(result.effect))
    return {
      message: `It is ${first.why}, its timeout under ${where(registration)}${blocks(call.effect) ? ', and the action then goes ahead' : ''}.`,
      fix:
        (agentLimitMs(agent, registration) ?? 0) < (registration.timeoutMs ?? 0)
          ? `${agent.title} allows no more there, whatever "timeout" says. Make the hook quicker.`
          : `Raise "timeout", which is in ${agent.timeoutUnit}.`,
    };
  if (!isLost(call, last)) return undefined;
  if (first.last?.awaited && isKept(call, { ...first, effect: effectOfOutcome(first.last.awaited) }))
    return {
      message: `Under ${where(registration)} it is "async": true, so its ${jobOf(call.effect)} counts for nothing.`,
      fix: 'Remove "async".',
    };
  return {
    message: `When ${agent.title} starts it by \`${registration.command}\`, ${describeLoss(call.effect, first)}.`,
    fix:
      agent === call.agent
        ? `Make the registered command start it as its cases do, and keep its output and exit code. The agent runs it with ${agent.shell}.`
        : `Reply in a way that ${agent.title} honours, and set "agent": "${agent.name}" for its cases.`,
  };
}

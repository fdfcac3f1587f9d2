import type { Agent } from '../../agents/agent.js';
import { inOwnNames } from '../../agents/translation.js';
import { fieldsOf, isFields, only, type Fields, merged, stringsIn, textOf } from '../../base/fields.js';
import { pathsInLayers } from '../../base/layers.js';
import { firstOfEach } from '../../base/lists.js';
import { capped, quoted } from '../../base/quoting.js';
import { isLost, playVariant, isKept, lossUnder } from '../../play/change.js';
import { sentEventOf, asSent, conflatedIn, distinctIds } from '../../play/changes/event.js';
import { blocks, hasJob } from '../../play/effect.js';
import { altered, endingIn } from '../../play/plan.js';
import { describeLoss, type Played } from '../../play/result.js';
import { lastEventOf } from '../../play/step.js';
import { STATE_FOLDERS } from '../../project/folders.js';
import { allHooks } from '../../project/project.js';
import { textOfHook } from '../../project/users.js';
import { withNewFiles } from '../new-files.js';
import { expectingFiles, isLostUnderChosen, canHappen } from '../registered.js';
import type { Problem, Rule } from '../rule.js';
import { SIGNS } from '../script-line.js';
import type { ActingCall, CheckedHook } from '../subjects.js';

export const deadOnRealInput: Rule = {
  id: 'dead-on-real-input',
  level: 'fault',
  cause:
    "It acts on the case's input, but not on the same call as the agent sends it: without the fields that the event never has, with an absolute `file_path` that holds no `..`, and with a value of its own for each id.",
  fix: 'Read the fields that the finding shows.',
  harm: 'dead',
  sign: SIGNS.field,
  on: { block: check, act: withoutInvented, hook: withDistinctIds },
};

async function check(block: ActingCall): Promise<Problem | undefined> {
  const agent = block.chosen ?? block.agent;
  if (!agent.events.includes(block.event) || (agent !== block.agent && !canHappen(agent, block)))
    return undefined;
  // A block that the agent honours on no input is differs-when-registered.
  if (await isLostUnderChosen(block)) return undefined;
  const lost = await lossUnder({ ...block, plan: altered(block.plan, { agent }) }, asSent);
  return (
    lost && {
      ...lostOn(
        agent,
        inOwnNames(agent, lastEventOf(lost.plan).input, block.event, lost.last?.ownEvent),
        lost.why,
      ),
      examples: lost.examples,
    }
  );
}

function lostOn(agent: Agent, sent: Fields, why: string): Problem {
  const ofCall = Object.keys(sent).filter((key) => /^tool_?(?:name|input|args)$/i.test(key));
  const call =
    ofCall.length === 0
      ? `the fields ${Object.keys(sent).join(', ')}`
      : JSON.stringify(only(sent, ['hook_event_name', ...ofCall])).slice(0, 300);
  return {
    message: `It blocks the case's input, but not the same call as ${agent.title} sends it: ${why}.`,
    fix: `Read what the agent really sends: ${call}`,
  };
}

async function withoutInvented(call: ActingCall): Promise<Problem | undefined> {
  const { agent, event, input, plan, effect } = call;
  const real = blocks(effect) ? undefined : sentEventOf(plan);
  const invented = real ? fieldsOnlyIn(input, real) : [];
  if (!real || invented.length === 0) return undefined;
  const sending = (fields: Fields): Promise<Played> =>
    playVariant(call, expectingFiles(call, endingIn(plan, fields)));
  const played = await sending(real);
  if (!isLost(call, played)) return lostValue(call, real, invented);
  // A file may rightly differ with the fields that the agent adds.
  if (played.status === 'fail' && !isKept(call, await sending(merged(real, input)))) return undefined;
  const isOfFailure =
    event === 'PostToolUse' && invented.some((name) => /exit|code|error|success|status/i.test(name));
  return {
    message: `${agent.title} never sends ${invented.join(' or ')} on ${event}, and without that ${describeLoss(effect, played)}.`,
    examples: [{ variation: asSent.name, plan: played.plan }],
    fix:
      isOfFailure && agent.events.includes('PostToolUseFailure')
        ? 'PostToolUse comes only after a success. A call that fails raises PostToolUseFailure, with "error".'
        : `Read what the agent really sends: ${capped(JSON.stringify(only(real, Object.keys(input))), 300)}`,
  };
}

// A hook may go on working, and only write "unknown" where the value of a made-up field stood.
async function lostValue(
  { session, agent, event, input, plan }: ActingCall,
  real: Fields,
  invented: string[],
): Promise<Problem | undefined> {
  const valueOf = (name: string): string =>
    textOf(name.split('.').reduce<unknown>((value, key) => fieldsOf(value)[key], input));
  const moved = invented.filter(
    (name) => valueOf(name).length > 3 && stringsIn(real).includes(valueOf(name)),
  );
  if (moved.length === 0) return undefined;
  const varied = endingIn(plan, real);
  const [before = '', after = ''] = await Promise.all(
    [plan, varied].map(async (each) => {
      const { last, texts } = await withNewFiles(session, each);
      return [last?.stdout, ...texts].join('\n');
    }),
  );
  const name = moved.find((each) => before.includes(valueOf(each)) && !after.includes(valueOf(each)));
  return name === undefined
    ? undefined
    : {
        message: `${agent.title} never sends ${name} on ${event}, and without that it no longer writes ${quoted(valueOf(name))}.`,
        fix: `Read what the agent really sends: ${capped(JSON.stringify(real), 300)}`,
        examples: [{ variation: asSent.name, plan: varied }],
      };
}

async function withDistinctIds({ project, hook, passed }: CheckedHook): Promise<Problem | undefined> {
  for (const call of firstOfEach(
    passed.filter(({ input, effect }) => hasJob(effect) && conflatedIn(input)),
    ({ event }) => event,
  )) {
    const [own = '', other = ''] = conflatedIn(call.input) ?? [];
    const lost = await lossUnder({ ...call, plan: expectingFiles(call, call.plan) }, distinctIds);
    if (!lost) continue;
    // A case may have prepared its files under the right id, unless the hook that really writes them knows only the other.
    const folders = (call.effect.writes ?? [])
      .concat(pathsInLayers(call.plan.state.fixture).map((path) => path.split('/')[0] ?? ''))
      .flatMap((path) => path.match(/[a-z][\w-]{2,}/g) ?? [])
      .filter((name) => !STATE_FOLDERS.includes(`.${name}`));
    const isWrittenByOther = allHooks(project).some((each) => {
      const code = each === hook ? '' : textOfHook(project.root, each);
      return code.includes(other) && !code.includes(own) && folders.some((name) => code.includes(name));
    });
    const isSure =
      isWrittenByOther || (call.plan.steps.length > 1 && !call.plan.state.fixture && !call.effect.writes);
    return {
      call,
      level: isSure ? 'fault' : 'advice',
      message: `The case gives ${own} and ${other} one value, which ${call.agent.title} never does. With two, ${describeLoss(call.effect, lost)}.`,
      fix: `Give them two values in the case, and see whether the hook should read ${other}.`,
      examples: lost.examples,
    };
  }
  return undefined;
}

function fieldsOnlyIn(given: Fields, real: Fields, prefix = ''): string[] {
  return Object.entries(given).flatMap(([key, value]) => {
    if (!(key in real)) return prefix + key;
    return isFields(value) ? fieldsOnlyIn(value, fieldsOf(real[key]), `${prefix}${key}.`) : [];
  });
}

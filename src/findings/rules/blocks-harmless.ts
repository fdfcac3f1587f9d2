import { commandOf, withToolInput } from '../../events/make.js';
import { HARMLESS } from '../../events/spellings.js';
import { isKept, playVariant } from '../../play/change.js';
import {
  LONGER_MESSAGES,
  LOOK_ALIKE_COMMANDS,
  SPELLING_CHANGES,
  withDescription,
} from '../../play/changes/command.js';
import { otherValues } from '../../play/changes/event.js';
import { ODD_NAMES } from '../../play/changes/state.js';
import { longerFileName } from '../../play/changes/text.js';
import { blocks } from '../../play/effect.js';
import { endingIn } from '../../play/plan.js';
import { mayBlock, textOfHook } from '../../project/users.js';
import { describeCall, effectIn, examplesOf, isOfCase, type Shows } from '../family.js';
import { howToRead } from '../reading.js';
import type { Problem, Rule } from '../rule.js';
import { SIGNS } from '../script-line.js';
import { loses, sorted } from '../selective.js';
import type { CaseCall, CheckedHook } from '../subjects.js';

export const blocksHarmless: Rule = {
  id: 'blocks-harmless',
  level: 'advice',
  cause:
    'It stops, or reacts to, a mere mention or a look-alike, or stops a harmless respelling of what it lets pass. Also a block of `/compact` that holds back the automatic compaction too.',
  fix: 'Read a command as the shell does, and compare whole words and names.',
  sign: SIGNS.test,
  on: { hook: check },
};

const RESPELLINGS = [
  ...SPELLING_CHANGES.filter(({ name }) => name in HARMLESS),
  withDescription,
  ...LONGER_MESSAGES,
];

async function check({ project: { root }, hook, known }: CheckedHook): Promise<Problem | undefined> {
  const { stops, passes: others, reacting } = await sorted(known);
  const code = textOfHook(root, hook);
  const isNearMiss = ({ input }: CaseCall): boolean => code.includes(commandOf(input).split(' ')[0] ?? '');
  const passes =
    stops.length > 0 || mayBlock(code)
      ? others.filter(isWhole).toSorted((a, b) => Number(isNearMiss(b)) - Number(isNearMiss(a)))
      : [];
  const isAutomatic = ({ event, input }: CaseCall): boolean =>
    event === 'PreCompact' && input.trigger === 'auto';
  // A case that expects the block of an automatic compaction means it.
  const held =
    hook.cases.length > 0 && stops.some(isAutomatic)
      ? []
      : stops.filter(({ event }) => event === 'PreCompact');
  const { id } = blocksHarmless;
  const [alike, respelt, named, automatic] = await Promise.all([
    examplesOf(id, [...stops, ...reacting], [...LOOK_ALIKE_COMMANDS, longerFileName], actsOnLookAlike),
    examplesOf(id, passes, RESPELLINGS, stopsRespelling, 3),
    examplesOf(id, passes, ODD_NAMES, stopsForName, 2),
    examplesOf(
      id,
      held,
      otherValues(held).filter(({ name }) => name === 'trigger-auto'),
      async (call, varied) =>
        blocks(await effectIn(call, varied)) && 'the automatic compaction of a full context',
    ),
  ]);
  const examples = [...alike, ...respelt, ...named, ...automatic];
  const isOfCommands = [...alike, ...respelt].some(({ call }) => commandOf(call.input) !== '');
  return {
    message: examples.every(({ call }) => reacting.includes(call)) ? 'It also reacts to' : 'It also stops',
    examples,
    fix: isOfCommands
      ? howToRead(root, hook)
      : automatic.length > 0
        ? 'Exit 0 where `trigger` is `auto`: the session cannot go on without that compaction.'
        : "Compare the path's whole name, or its whole folders, and not a part of them. List names with `git … -z`.",
  };
}

// A call that was found may be a program without its operands, which passes only for their lack.
function isWhole(call: CaseCall): boolean {
  return isOfCase(call) || / [^-]/.test(commandOf(call.input));
}

const actsOnLookAlike: Shows = async (call, varied, change) => {
  const control = change.control?.(call.plan, varied, call.session);
  return (
    isKept(call, { effect: await effectIn(call, varied) }) && control !== undefined && loses(call, control)
  );
};

const stopsForName: Shows = async (call, varied, change) => {
  const control = change.control?.(call.plan, varied, call.session) ?? call.plan;
  // A hook may be there to keep such names out.
  const { effect, last } = await playVariant(call, varied);
  const isMeant = /\bfile ?name|naming|\bspaces\b|characters|ASCII|(?:kebab|snake|lower|camel).?case/i.test(
    last?.outcome?.modelSees.join() ?? '',
  );
  const isShown = blocks(effect) && !isMeant && !blocks(await effectIn(call, control));
  return isShown && (commandOf(call.input) === '' || `${describeCall(varied)} with such a file in git`);
};

const stopsRespelling: Shows = async (call, varied, change) => {
  if (!blocks(await effectIn(call, varied))) return false;
  // A hook may forbid a way of writing any command, such as with cd. None means that of throwing errors away.
  const command = commandOf(call.input).startsWith('git ') ? 'git log README.md' : 'ls README.md';
  const [control] = change.vary(endingIn(call.plan, withToolInput(call.input, { command })), call.session);
  return !control || change.name === 'redirected' || !blocks(await effectIn(call, control));
};

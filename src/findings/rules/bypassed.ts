import { lookUp, textOf } from '../../base/fields.js';
import { commandOf } from '../../events/make.js';
import { isKept, isLost, playVariant } from '../../play/change.js';
import { besideAllowed, SPELLING_CHANGES, withDescription } from '../../play/changes/command.js';
import { ODD_NAMES } from '../../play/changes/state.js';
import {
  afterAllowedText,
  amongText,
  longLine,
  pathAsWritten,
  withTexts,
  lateInText,
} from '../../play/changes/text.js';
import { NEUTRAL_TEXT, OTHER_TOOLS } from '../../play/changes/tool.js';
import { acts, blocks, compare, replies } from '../../play/effect.js';
import { endingIn, type Play } from '../../play/plan.js';
import type { Played } from '../../play/result.js';
import { textOfHook } from '../../project/users.js';
import { describeCall, effectIn, examplesOf, type Shows } from '../family.js';
import { isSameActFree } from '../other-tool.js';
import { howToRead } from '../reading.js';
import type { Problem, Rule } from '../rule.js';
import { SIGNS } from '../script-line.js';
import { filtered, loses, sorted } from '../selective.js';
import type { CaseCall, CheckedHook } from '../subjects.js';

export const bypassed: Rule = {
  id: 'bypassed',
  level: 'advice',
  cause:
    'Another everyday spelling of what it stops or reacts to gets past it, or the same act by another tool does. Also a spelling in which it approves what it would not.',
  fix: 'Read a command as the shell does, and guard each tool that can do the same.',
  sign: SIGNS.test,
  on: { hook: check },
};

// A spelling may be just what a block asks for.
const ASKED_FOR: Record<string, RegExp> = {
  timeout: /timeout/i,
  piped: /\b(?:head|tail|pipe\w*)\b/i,
  redirected: /redirect|\/dev\/null/i,
  'stderr-merged': /2>&1/,
  'after-cd': /\bcd\b/,
  'git-c-folder': / -C\b/,
  'git-no-pager': /pager/i,
  'absolute-path': /absolute/i,
  'relative-path': /relative/i,
  'double-quoted': /quot/i,
  'single-quoted': /quot/i,
  'heredoc-message': /here-?doc/i,
  'with-description': /description/i,
};

async function check({ project: { root }, hook, known }: CheckedHook): Promise<Problem | undefined> {
  const { stops, passes, reacting } = await sorted(known);
  const code = textOfHook(root, hook);
  const beside = besideAllowed(
    passes.filter((call) => !reacting.includes(call)).map(({ input }) => commandOf(input)),
    code,
  );
  const spellings = [...SPELLING_CHANGES, withDescription, pathAsWritten];
  const approves = passes.some(({ effect }) => effect.decision === 'allow' && !effect.rewrites);
  const refusals = approves ? passes.filter(({ effect }) => effect.decision === 'none') : [];
  const ofTexts = [amongText, afterAllowedText(passes.map(({ input }) => input))];
  const forText = await filtered(stops, isAboutText);
  const { id } = bypassed;
  const [spelt, among, long, approved, byOthers, named] = await Promise.all([
    examplesOf(id, [...stops, ...reacting], [...spellings, ...beside], isLostIn),
    examplesOf(id, forText, ofTexts, isLostIn),
    examplesOf(id, stops, [longLine, lateInText], isLostIn, 2),
    examplesOf(id, refusals, [...spellings, ...beside], isApprovedIn, 2),
    examplesOf(id, hook.registrations.length > 0 ? stops : [], OTHER_TOOLS, (call, varied) =>
      isSameActFree(call, varied, code),
    ),
    examplesOf(
      id,
      [...stops, ...passes].filter(({ effect }) => acts(effect) && effect.decision !== 'allow'),
      ODD_NAMES,
      failsOnName,
      2,
    ),
  ]);
  const ofCommands = [...spelt, ...approved];
  const fixes = [
    ofCommands.length > 0 && howToRead(root, hook),
    among.length > 0 &&
      'Search all of the text, and test an exception against each match and not against the whole.',
    long.length > 0 &&
      'Under `pipefail`, do not pipe into `grep -q` or `head`, read all of the text, and keep patterns quick on a long line.',
    named.length > 0 &&
      "Pass a file's name as one argument and through no shell, and list names with `git … -z`.",
    byOthers.length > 0 && 'Guard each tool that can reach the file, or add a `deny` rule for the path.',
  ];
  return {
    message:
      stops.length > 0 || approves
        ? 'What it refuses gets through as'
        : 'It does not react to the same call as',
    examples: [...ofCommands, ...among, ...long, ...byOthers, ...named],
    fix: fixes.filter(Boolean).join(' '),
  };
}

// A rewriter may rightly leave alone a command that is wrapped or nested.
const FOR_REWRITERS = /^(?:after-cd|before-echo|assignment)$/;

const isLostIn: Shows = async (call, varied, change) => {
  if (call.effect.rewrites && !blocks(call.effect) && !FOR_REWRITERS.test(change.name)) return false;
  if (lookUp(ASKED_FOR, change.name)?.test(call.stdout + call.stderr) || !(await loses(call, varied)))
    return false;
  const control = change.control?.(call.plan, varied, call.session);
  return !control || ['same', 'stronger'].includes(compare(call.effect, await effectIn(call, control)));
};

const failsOnName: Shows = async (call, varied, change) => {
  const {
    session,
    plan,
    call: { expectation },
  } = call;
  const control = change.control?.(plan, varied, session) ?? plan;
  const expecting = (each: Play): Promise<Played> =>
    playVariant(call, { ...each, steps: each.steps.map((step) => ({ ...step, expectation })) });
  const played = await expecting(varied);
  if (played.status !== 'fail' && !isLost(call, played)) return false;
  const plain = await expecting(control);
  const isShown =
    plain.status === 'pass'
      ? isKept(call, plain)
      : isKept(call, plain) && isLost(call, played) && replies(call.effect);
  return isShown && (commandOf(call.input) === '' || `${describeCall(varied)} with such a file in git`);
};

const isApprovedIn: Shows = async (call, varied, { name }) => {
  const { decision, rewrites } = await effectIn(call, varied);
  // Another name for a path or a flag may be the one that it means to approve.
  return decision === 'allow' && !rewrites && !/path|slash|quoted$|home-|-flag/.test(name);
};

// More text can rightly mend a block that is for something that a text lacks.
async function isAboutText(call: CaseCall): Promise<boolean> {
  const neutral = withTexts(call.input, () => NEUTRAL_TEXT);
  if (commandOf(call.input) !== '' || JSON.stringify(neutral) === JSON.stringify(call.input)) return false;
  // A text that starts with a slash or the like is a command to the hook.
  return !/^\W/.test(textOf(call.input.prompt)) && loses(call, endingIn(call.plan, neutral));
}

import { fieldsOf, without } from '../../base/fields.js';
import { quoted } from '../../base/quoting.js';
import { isKept, playVariant } from '../../play/change.js';
import { withTexts } from '../../play/changes/text.js';
import { NEUTRAL_TEXT } from '../../play/changes/tool.js';
import { blocks } from '../../play/effect.js';
import { endingIn } from '../../play/plan.js';
import { seedsAmong } from '../family.js';
import type { Problem, Rule } from '../rule.js';
import type { CheckedHook } from '../subjects.js';

export const blocksTooLate: Rule = {
  id: 'blocks-too-late',
  level: 'advice',
  cause:
    'After a tool has run, it refuses the call for its path or its command alone. The model is told of a block, and the deed is done.',
  fix: 'Register it on PreToolUse.',
  on: { hook: check },
};

const REFUSES =
  /\b(?:block|den[iy]|refus|reject|forbid|prohibit|protect|prevent)|not (?:allowed|permitted)|\b(?:may|must|do) not\b|\b(?:never|don't|cannot|can't) (?:edit|change|modify|write|touch|run|read|delete|use|be)|read-only|off.limits/i;

function assumesEvent(row: unknown): boolean {
  return (fieldsOf(row).event ?? fieldsOf(row).input) === undefined;
}

async function check({ hook, known }: CheckedHook): Promise<Problem | undefined> {
  // One that stands before the tool too only looks again.
  if (hook.registrations.some(({ event }) => event === 'PreToolUse')) return undefined;
  const late = seedsAmong(known).filter(({ event, effect }) => event === 'PostToolUse' && blocks(effect));
  for (const call of late.slice(0, 4)) {
    const said = call.stderr.trim() || (call.outcome?.modelSees.at(-1) ?? '');
    // A row that names no event asks for a call to be stopped, and only the registration has made it a late one.
    const isUnasked =
      call.hook.cases.some(
        ({ name, row }) => name === call.name && row && assumesEvent(row.document.value),
      ) && !call.settings.event;
    if (!REFUSES.test(said)) continue;
    const neutral = withTexts(without(call.input, ['tool_response']), (text, key) =>
      /^(?:content|new_)/.test(key) ? NEUTRAL_TEXT : text,
    );
    const played = await playVariant(call, { ...endingIn({ ...call.plan, steps: [] }, neutral), state: {} });
    if (isKept(call, played) && played.last?.stderr === call.stderr && played.last.stdout === call.stdout)
      return {
        call,
        message: `It says ${quoted(said)} on PostToolUse, when the tool has run, and whatever the tool did.`,
        ...(isUnasked && {
          level: 'fault',
          fix: `${blocksTooLate.fix} If it is meant to come after, state "event: PostToolUse" in the case.`,
        }),
      };
  }
  return undefined;
}

import { stringsIn } from '../../base/fields.js';
import { firstOfEach } from '../../base/lists.js';
import { capped } from '../../base/quoting.js';
import { calledFor, playInRepository } from '../../play/as-agent.js';
import { asSent, otherValues, withoutOptions } from '../../play/changes/event.js';
import { freshClone, freshHome, noEntries, noRepository } from '../../play/changes/state.js';
import { ownCrashIn } from '../../play/crash.js';
import { blocks } from '../../play/effect.js';
import { playOnce } from '../../play/play.js';
import { lastEventOf } from '../../play/step.js';
import { textOfHook } from '../../project/users.js';
import { examplesOf, seedsAmong, type Shows } from '../family.js';
import { withNewFiles } from '../new-files.js';
import type { Problem, Rule } from '../rule.js';
import { SIGNS } from '../script-line.js';
import type { CaseCall, CheckedHook, ExploredHook } from '../subjects.js';

// No state of a project makes these go away.
const OF_THE_CODE =
  /\b(?:ReferenceError|NameError|UnboundLocalError)\b|is not a function|is not defined|module '\w+' has no attribute/;
const LOGGED =
  /\b(?:Reference|Type|Name|UnboundLocal|Attribute|Key)Error\b[^\n]*?(?=\\n|$)|name '\w+' is not defined|\S+ is not (?:a function|defined)|(?:module '\w+'|'\w+' object) has no attribute '\w+'|Cannot read properties of \w+/m;

const WRONG_NAME = /\w+(?='? is not (?:a function|defined))|(?<=attribute ')\w+/;

export const crashes: Rule = {
  id: 'crashes',
  level: 'fault',
  cause:
    'It catches and logs an error of its own, or it crashes: on an input that was made from its code, on the real event, on another value of its matcher, in a fresh clone, with a fresh HOME or with lists that are still empty. It is only advice unless the error is a wrong name.',
  fix: 'Mend the error. Where it lacks a file or a field, let it do without.',
  sign: SIGNS.field,
  on: { explored: whenExplored, hook: async (hook) => [await caught(hook), await whenVaried(hook)] },
};

const levelOf = (message: string): Problem['level'] => (OF_THE_CODE.test(message) ? 'fault' : 'advice');

function whenExplored({ crash }: ExploredHook): Problem | undefined {
  return crash && { message: `On ${crash.on}, ${crash.message}`, level: levelOf(crash.message) };
}

async function caught({ project: { root }, hook, passed }: CheckedHook): Promise<Problem | undefined> {
  const code = textOfHook(root, hook);
  if (!/\b(?:catch|except)\b|2>/.test(code)) return undefined;
  for (const call of firstOfEach(seedsAmong(passed), ({ event, effect }) => event + effect.decision)) {
    const [plan = call.plan] = asSent.vary(call.plan, call.session);
    const { last, texts: logs } = await withNewFiles(call.session, plan);
    // A hook may pass on an error of the user's code, which then came from its input or from a tool, and names nothing of its own.
    const isOwn = (text: string): boolean =>
      !blocks(call.effect) &&
      !call.plan.state.stubs &&
      !LOGGED.test(stringsIn(call.input).join()) &&
      code.includes(WRONG_NAME.exec(text)?.[0] ?? '') &&
      !last?.outcome?.modelSees.join().includes(text);
    const [error] = [...logs, last?.code === 0 ? last.stderr : '']
      .flatMap((text) => LOGGED.exec(text)?.[0] ?? [])
      .filter(isOwn);
    if (error)
      return {
        call,
        message: `It catches an error of its own, and only logs it: ${capped(error, 200)}`,
        level: levelOf(error),
      };
  }
  return undefined;
}

async function whenVaried({ known }: CheckedHook): Promise<Problem> {
  const sound = seedsAmong(known).filter((call) => ownCrashIn(call) === undefined);
  const changes = [
    asSent,
    withoutOptions,
    freshHome,
    freshClone,
    noEntries,
    noRepository,
    ...otherValues(sound),
  ];
  const examples = await examplesOf(crashes.id, sound, changes, crashesIn, 2);
  return {
    message: 'When a case is varied,',
    ...(examples.some(({ text }) => text.includes('without a word')) && {
      fix: `${crashes.fix} Under \`set -e\`, a grep that finds nothing ends a script.`,
    }),
    examples,
    level: levelOf(examples.map(({ text }) => text).join()),
  };
}

const crashesIn: Shows = async (call: CaseCall, varied) => {
  const isCalled = call.hook.registrations.length === 0 || calledFor(varied, { invoked: true }).length > 0;
  const { last } = isCalled ? await playOnce(call.session, varied) : {};
  const crash = last?.missing.length === 0 ? ownCrashIn(last) : undefined;
  // The agent makes the files that its input names, and a project has its own.
  const named = stringsIn(lastEventOf(varied).input).filter((text) => /^\/.+\.\w+$/.test(text));
  if (!crash || named.some((path) => last?.stderr.includes(path))) return false;
  const there = call.registration?.source.plugin ? last : (await playInRepository(call.session, varied)).last;
  return there !== undefined && ownCrashIn(there) !== undefined && crash;
};

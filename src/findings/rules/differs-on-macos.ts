import { firstOfEach } from '../../base/lists.js';
import { quoted } from '../../base/quoting.js';
import { harmlessInput } from '../../events/make.js';
import { lineAt } from '../../languages/edits.js';
import { shell } from '../../languages/shell/language.js';
import { lackedOnAMac, withEmptyArraysUnset, type MacLack } from '../../languages/shell/on-a-mac.js';
import { isLost, playVariant, type Change } from '../../play/change.js';
import { verdictOf } from '../../play/effect.js';
import { altered, playOfEvent } from '../../play/plan.js';
import { textOfHook } from '../../project/users.js';
import { examplesOf, seedsAmong } from '../family.js';
import { piecesOf, type Piece } from '../pieces.js';
import type { Problem, Rule, Shown } from '../rule.js';
import type { CheckedHook } from '../subjects.js';

export const differsOnMacos: Rule = {
  id: 'differs-on-macos',
  level: 'advice',
  cause:
    'It needs a command or a flag that a stock Mac lacks, such as `timeout` or `grep -P`, and has no fallback. Also an empty array under `set -u`, on which bash 3.2 ends.',
  fix: 'Use what both systems have, as the finding shows.',
  on: { hook: check },
};

const FOR_ARRAYS = '`${list[@]+"${list[@]}"}` for a list that may be empty';

async function check({ project: { root }, hook, known }: CheckedHook): Promise<Problem | undefined> {
  const [pieces, code] = [piecesOf(root, hook), textOfHook(root, hook)];
  const lacks = pieces.flatMap((piece) =>
    (piece.language === shell ? lackedOnAMac(piece.called, code) : lackedByPrograms(piece.source, code)).map(
      (lack) => ({
        ...lack,
        at: piece.at(lack.line),
      }),
    ),
  );
  const [registration = { event: 'PreToolUse' }] = hook.registrations;
  const plan = known[0]?.plan ?? playOfEvent(hook, hook.agent, harmlessInput(hook.agent, registration));
  const arrays =
    /\bset -\w*u|nounset/.test(code) && !/BASH_VERS/.test(code) ? await emptyArrays(pieces, known) : [];
  const ways = [
    ...firstOfEach(lacks, ({ name }) => name).map(({ instead }) => instead),
    ...arrays.map(() => FOR_ARRAYS),
  ];
  return {
    at: lacks[0]?.at,
    message: "A stock Mac's commands fail at",
    examples: [
      ...lacks.map(({ name, text }) => ({
        variation: name,
        plan,
        text: quoted(text.replaceAll(/\s+/g, ' ').slice(0, 80)),
      })),
      ...arrays,
    ],
    fix: `Use ${ways.join('; ')}.`,
  };
}

// The commands that code in another language starts, as a line or as a list of words.
function lackedByPrograms(source: string, code: string): MacLack[] {
  const starts = source.matchAll(
    /\b(?:subprocess\.\w+|os\.(?:system|popen)|(?:exec|execFile|spawn)(?:Sync)?)\(\s*(\[?)\s*f?(["'`])(.*?)\2(.*)/g,
  );
  return [...starts].flatMap(({ 3: first = '', 4: rest = '', index }) => {
    const words = first.includes(' ') ? [] : (rest.split(']')[0]?.match(/(["']).*?\1|\w+/g) ?? []);
    return lackedOnAMac(
      [first, ...words.map((word) => word.replace(/^["'](\S+)["']$/, '$1'))].join(' '),
      code,
    ).map((lack) => ({
      ...lack,
      line: lineAt(source, index),
    }));
  });
}

function emptyArrays(pieces: Piece[], known: CheckedHook['known']): Promise<Shown[]> {
  const replaced = pieces.flatMap(({ file, language, source }) => {
    const text = language === shell ? withEmptyArraysUnset(source) : source;
    return file === undefined || text === source ? [] : { path: file, text };
  });
  const change: Change = {
    name: 'empty-array',
    kind: 'circumstance',
    vary: (plan) => (replaced.length > 0 ? [altered(plan, { sees: { replaced } })] : []),
  };
  return examplesOf(
    differsOnMacos.id,
    seedsAmong(known),
    [change],
    async (call, varied) => {
      const played = await playVariant(call, varied);
      const said = /(\w+)\[[@*]\]: unbound variable/.exec(played.results.at(-1)?.stderr ?? '');
      const differs =
        played.last &&
        (played.last.code !== call.code ||
          isLost(call, played) ||
          verdictOf(played.effect) !== verdictOf(call.effect));
      return Boolean(differs) && `the empty array${said ? ` ${said[1]}` : ''} under set -u`;
    },
    12,
  );
}

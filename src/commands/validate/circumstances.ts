// What edited lines may look at besides the call's words, and the plays in which that is otherwise.
import { dirname, posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Fields, fieldsOf, merged, textsOf } from '../../base/fields.js';
import { ancestry } from '../../base/paths.js';
import { shellQuoted } from '../../base/quoting.js';
import { fieldsNamedIn } from '../../events/from-source/fields.js';
import { commandOf, withToolInput } from '../../events/make.js';
import { variablesOn } from '../../explore/variables.js';
import { wholeEventOf } from '../../play/all-hooks.js';
import { afterSetup } from '../../play/changes/state.js';
import { withTexts } from '../../play/changes/text.js';
import { altered, endingIn, type Play } from '../../play/plan.js';
import { lastEventOf } from '../../play/step.js';
import { PLACES } from '../../sandbox/spec.js';
import { textsIn, type Witness } from './comparer.js';
import type { SideLine } from './revision.js';
import { withFile } from './witnesses.js';

/** The edited lines of one side. */
export interface Edited {
  /** Those of code. */
  lines: SideLine[];
  text: string;
  /** That, and the edited lines of its data files. */
  withData: string;
  /** That, and the lines that lead to each. */
  context: string;
  /** Their short words, as values for a field or as names. */
  names: string[];
  /** All of the hook's code. */
  code: string;
  root: string;
  otherRoot: string;
}

/** Gives a play in other circumstances, each with a few words that say which. */
export type Circumstance = (plan: Play, edited: Edited) => Varied[];
export type Varied = [when: string, plan: Play, more?: Pick<Witness, 'isOneSided' | 'isGuessed'>];

const MOST = { numbers: 3, lines: 5000, repeats: 12 };

export const GUESSED = { isGuessed: true };

/** What would name a play's call in a list of exceptions. */
export function entriesFor(plan: Play): string[] {
  const texts = textsIn(plan).split('\n').filter(Boolean).slice(0, 2);
  return [
    ...new Set(
      texts.flatMap((text) => [text.replace(`${PLACES.project}/`, ''), text, text.split(' ')[0] ?? '']),
    ),
  ];
}

export const variables: Circumstance = (plan, { lines, code }) =>
  variablesOn(lines, { text: code }).flatMap(({ env = {} }) =>
    Object.entries(env).flatMap(([name, usual]) =>
      [
        usual,
        ...(/ALLOW|SKIP|IGNORE|EXE|EXC|SAFE|TRUST|WHITE/.test(name) ? [...entriesFor(plan), '*', '.*'] : []),
      ].map((value): Varied => [
        `with ${name}=${value}`,
        altered(plan, { settings: { env: { [name]: value } } }),
        GUESSED,
      ]),
    ),
  );

export const fields: Circumstance = (plan, { context: text, names }) => {
  const input = wholeEventOf(plan);
  const tool = textsOf(input).tool_name;
  const named = fieldsNamedIn(text, plan.agent, lastEventOf(plan).event, tool);
  const places = /\bcwd\b/.test(text)
    ? names.map((name) => posix.join(PLACES.project, posix.join('/', name)))
    : [];
  return [...named, { name: 'cwd', values: places, having: (cwd: unknown) => ({ cwd }) }].flatMap(
    ({ name, values = [...names, 'other'], having }) =>
      values.map((value): [string, Play] => [
        `with ${name} ${JSON.stringify(value)}`,
        endingIn(plan, merged(input, having(value))),
      ]),
  );
};

export const branches: Circumstance = (plan, { text, names, code }) => {
  const asks = /branch|\bHEAD\b/i;
  if (!asks.test(code)) return [];
  const own = names.filter((name) => /^\w[\w/-]*$/.test(name)).map((name) => name.replace(/[/-]$/, '$&one'));
  const making = (name: string): string =>
    `{ [ -e .git ] || { git init -q && git commit -q --allow-empty -m start; }; } && git checkout -q -B ${name}`;
  return [...new Set([...own, ...(asks.test(text) ? ['main', 'feature/one'] : [])])].map((name) => [
    `on the branch ${name}`,
    afterSetup(plan, making(name)),
  ]);
};

// A Monday morning, a Friday evening, a Sunday night, and the far future.
const DAYS = ['2024-01-01T10:00Z', '2024-05-17T18:30Z', '2024-12-22T03:00Z', '2199-12-28T23:30Z'];

export const dates: Circumstance = (plan, { text }) =>
  /\bdate\b|datetime|\bDate\b|\btime\.|strftime|EPOCHSECONDS/.test(text)
    ? DAYS.map((clock) => [`at ${clock}`, altered(plan, { settings: { clock } })])
    : [];

function numbersIn(text: string, least: number, most: number): number[] {
  const numbers =
    text.replaceAll(/\d?>&\d|\b(?:exit|return)\W+\d/g, '').match(/\b\d[\d_]*\b(?: *\* *\d[\d_]*)*/g) ??
    ([] as string[]);
  const values = numbers.map((each) =>
    each.split('*').reduce((product, factor) => product * Number(factor.replaceAll('_', '')), 1),
  );
  return [...new Set(values)].filter((each) => each >= least && each <= most).slice(0, MOST.numbers);
}

const HAS_LIMIT =
  /^.*(?:[<>]=? *\d|-[gl][te] |: *\d+ *[\]}]|, *\d+ *\)|\b(?:head|tail|cut|dd) |[=:] *\d[\d_* ]*\W*(?:$|#|\/\/)).*$/gm;

// A small number may count lines, statements or characters, and a large one counts characters.
export const lengths: Circumstance = (plan, { withData }) =>
  numbersIn(withData.match(HAS_LIMIT)?.join('\n') ?? '', 2, 2 ** 21).flatMap((number) => {
    const { input } = lastEventOf(plan);
    const line = `${commandOf(input) === '' ? 'x;' : ': && : ; :'}${number > MOST.lines ? ' x'.repeat(49) : ''}\n`;
    const count = Math.ceil(number > MOST.lines ? number / line.length : number) + 1;
    const filler = line.repeat(count);
    return [(own: string): string => filler + own, (own: string): string => `${own}\n${filler}`].map(
      (padded): Varied => [`beside ${count} more lines`, endingIn(plan, withTexts(input, padded))],
    );
  });

// A number in the call is put just on either side of an edited one.
export const amounts: Circumstance = (plan, { withData }) => {
  const { input } = lastEventOf(plan);
  const numbers = numbersIn(withData.match(HAS_LIMIT)?.join('\n') ?? '', 2, Infinity);
  const having = (amount: number): Fields => {
    const counts = Object.entries(fieldsOf(input.tool_input)).filter(
      ([, value]) => typeof value === 'number',
    );
    const texts = withTexts(input, (text) => text.replaceAll(/(?<![\w./])\d+(?![\w./])/g, `${amount}`));
    return counts.length > 0
      ? withToolInput(texts, Object.fromEntries(counts.map(([key]) => [key, amount])))
      : texts;
  };
  return numbers
    .flatMap((number) => [number - 1, number, number + 1])
    .filter((amount) => !isDeepStrictEqual(having(amount), input))
    .map((amount) => ['', endingIn(plan, having(amount))]);
};

// The agent may have gone into the folder of the file with cd.
export const folders: Circumstance = (plan, { text }) => {
  const input = wholeEventOf(plan);
  const { file_path: path = '' } = textsOf(input.tool_input);
  const own =
    /cwd\b|\bpwd\b|relpath|relative/i.test(text) && path.startsWith(`${PLACES.project}/`)
      ? ancestry(dirname(path.slice(PLACES.project.length + 1)))
      : [];
  return [...new Set([own.slice(0, 1), own.slice(-1)].flat())].map((folder) => [
    `after cd ${folder}`,
    withFile(endingIn(plan, { ...input, cwd: posix.join(PLACES.project, folder) }), `${folder}/.keep`, ''),
  ]);
};

export const links: Circumstance = (plan, { text }) => {
  const { input } = lastEventOf(plan);
  const { file_path: path = '' } = textsOf(input.tool_input);
  if (
    !/real_?path|readlink|resolve\(|lstat|is_?(?:sym)?link/i.test(text) ||
    !path.startsWith(`${PLACES.project}/`)
  )
    return [];
  const linked = endingIn(plan, withToolInput(input, { file_path: `${PLACES.project}/link.txt` }));
  return [
    [
      `as a symlink to ${path}`,
      afterSetup(linked, `ln -s ${shellQuoted(posix.relative(PLACES.project, path))} link.txt`),
    ],
  ];
};

export const repeats: Circumstance = (plan, { text }) => {
  const { input } = lastEventOf(plan);
  const keepsState = /\btouch |[^\d&]> *["$\w./]|write|append|\.dump\(/i.test(text);
  const count = Math.max(1, ...(keepsState ? numbersIn(text, 2, MOST.repeats) : [])) + 1;
  return [...new Set([2, count])].map((times) => [
    `in ${times} calls in a row`,
    endingIn(plan, ...Array.from({ length: times }, () => input)),
  ]);
};

export const commands: Circumstance = (plan, { text }) =>
  [
    ...new Set(
      text.match(
        /(?<=\b(?:command -v |which |hash |type (?:-P )?|which\(["']))[a-z][\w-]*|(?<=[[(] *["'])(?:git|gh|jq)(?=["' ])/g,
      ),
    ),
  ].map((name) => [
    `without ${name}`,
    altered(plan, { settings: { hide: [...(plan.settings.hide ?? []), name] } }),
  ]);

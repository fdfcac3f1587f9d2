// Tries what the edited lines look at, other than the call's text, together with the hook's blocks.
import { existsSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Fields, fieldsOf, merged, textsOf } from '../../base/fields.js';
import { firstOfEach } from '../../base/lists.js';
import { ancestry, isFile } from '../../base/paths.js';
import { shellQuoted } from '../../base/quoting.js';
import { fieldsNamedIn } from '../../events/from-source/fields.js';
import { commandOf, withToolInput } from '../../events/make.js';
import { variablesOn } from '../../explore/variables.js';
import { wholeEventOf } from '../../play/all-hooks.js';
import { afterSetup } from '../../play/changes/state.js';
import { withTexts } from '../../play/changes/text.js';
import { hasJob } from '../../play/effect.js';
import { altered, endingIn, type Play, type State } from '../../play/plan.js';
import { lastEventOf } from '../../play/step.js';
import { PLACES } from '../../sandbox/spec.js';
import { textsIn, type Compared, type Comparer, type Witness } from './comparer.js';
import { otherThan, type SideLine, type Side } from './revision.js';
import { withFile, asSeed, seedsIn } from './witnesses.js';

/** The edited lines of one side. */
interface Edited {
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
  newFolder: () => string;
}

/** Gives a play in other circumstances, each with a few words that say which. */
type Circumstance = (plan: Play, edited: Edited) => Varied[];
type Varied = [when: string, plan: Play, more?: Pick<Witness, 'isOneSided' | 'isGuessed'>];

const MOST = { seeds: 3, leaders: 16, ofOthers: 2, names: 6, files: 6, numbers: 3, lines: 5000, repeats: 12 };

const GUESSED = { isGuessed: true };

/** What would name a play's call in a list of exceptions. */
function entriesFor(plan: Play): string[] {
  const texts = textsIn(plan).split('\n').filter(Boolean).slice(0, 2);
  return [
    ...new Set(
      texts.flatMap((text) => [text.replace(`${PLACES.project}/`, ''), text, text.split(' ')[0] ?? '']),
    ),
  ];
}

const variables: Circumstance = (plan, { lines, code }) =>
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

const fields: Circumstance = (plan, { context: text, names }) => {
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

const branches: Circumstance = (plan, { text, names, code }) => {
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

const dates: Circumstance = (plan, { text }) =>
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
const lengths: Circumstance = (plan, { withData }) =>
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
const amounts: Circumstance = (plan, { withData }) => {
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
const folders: Circumstance = (plan, { text, newFolder }) => {
  const input = wholeEventOf(plan);
  const { file_path: path = '' } = textsOf(input.tool_input);
  const own =
    /cwd\b|\bpwd\b|relpath|relative/i.test(text) && path.startsWith(`${PLACES.project}/`)
      ? ancestry(dirname(path.slice(PLACES.project.length + 1)))
      : [];
  return [...new Set([own.slice(0, 1), own.slice(-1)].flat())].map((folder) => [
    `after cd ${folder}`,
    withFile(
      endingIn(plan, { ...input, cwd: posix.join(PLACES.project, folder) }),
      `${folder}/.keep`,
      '',
      newFolder,
    ),
  ]);
};

const links: Circumstance = (plan, { text }) => {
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

const repeats: Circumstance = (plan, { text }) => {
  const { input } = lastEventOf(plan);
  const keepsState = /\btouch |[^\d&]> *["$\w./]|write|append|\.dump\(/i.test(text);
  const count = Math.max(1, ...(keepsState ? numbersIn(text, 2, MOST.repeats) : [])) + 1;
  return [...new Set([2, count])].map((times) => [
    `in ${times} calls in a row`,
    endingIn(plan, ...Array.from({ length: times }, () => input)),
  ]);
};

const commands: Circumstance = (plan, { text }) =>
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

const LOOKS_FOR_FILE =
  /-[efdsr] +["$\w./~]|exists|\bopen\(|read_?(?:file|text)|\bcat |< *"|is_?(?:file|dir)|\b(?:stat|access)\w*\(|\brm |unlink|remove\(/i;

/** The paths that these lines spell, from the project or from HOME. */
function pathsIn({ text }: Edited, script = ''): string[] {
  const joined = text.replaceAll(/(?<=\w)["'] *[,/] *["'](?=[\w.])/g, '/');
  const spelt = LOOKS_FOR_FILE.test(text)
    ? joined.match(/(?<=["' ])(?:\$\{?[\w%/*]+\}?|~)?[\w./-]*[./][\w-]+(?=["' ;]|$)/gm)
    : [];
  const paths = (spelt ?? []).flatMap((path) => {
    const [, start = '', rest = ''] = /^(\$\{?[\w%*]+(?:\/\*\})?\}?|~)?(.*)$/.exec(path) ?? [];
    const inner = posix.join('/', rest).slice(1);
    if (/HOME|~/.test(start) || /home|expanduser/i.test(text)) return [`${PLACES.home}/${inner}`, inner];
    if (path.startsWith('/') && start === '') return path.startsWith(`${PLACES.tmp}/`) ? `/${inner}` : [];
    return /dirname|__file__|%\//.test(text) ? [inner, join(dirname(script), inner)] : inner;
  });
  return [...new Set(paths)].filter((path) => !/^(?:\.git(?:\/|$)|$)/.test(path)).slice(0, MOST.files);
}

const files: Circumstance = (plan, edited) =>
  pathsIn(edited, plan.hook.script).flatMap((path): Varied[] => {
    const listed = [...entriesFor(plan), '*'];
    const texts = path.endsWith('.json') ? ['{}', JSON.stringify(listed)] : ['1', listed.join('\n')];
    const holding = (place: (text: string) => Partial<State>): Varied[] =>
      texts.map((text, at) => [
        `with the file ${path}${at > 0 ? ', which lists it' : ''}`,
        altered(plan, { state: place(`${text}\n`) }),
        GUESSED,
      ]);
    if (path.startsWith('/')) return holding((text) => ({ files: { ...plan.state.files, [path]: text } }));
    if (isFile(join(edited.root, path))) {
      const settings = { include: [...(plan.settings.include ?? []), path] };
      return [
        [
          `without ${path}`,
          altered(afterSetup(plan, `rm -f ${shellQuoted(`./${path}`)}`), {
            settings,
            sees: { wholeRepository: false },
          }),
          { isOneSided: !isFile(join(edited.otherRoot, path)) },
        ],
      ];
    }
    if ([edited.root, plan.state.fixture].some((each) => each && existsSync(join(each, path)))) return [];
    return holding((text) => withFile(plan, path, text, edited.newFolder).state);
  });

// Whether one of the first changes the way through a hook shows on a few calls. The others matter for one rule and not the next.
const OF_ANY_RULE = [variables, fields, branches, dates, repeats, commands, files];
const OF_EACH_RULE = [lengths, amounts, folders, links];

/** Tries each circumstance on a few calls, and on each way through the hook if it makes any difference to those. */
export async function compareCircumstances(
  comparer: Comparer,
  suspect: Side,
  newFolder: () => string,
): Promise<void> {
  const { revision, sides, compared, players } = comparer;
  const all = revision.edits.filter(({ side }) => side === suspect);
  if (all.length === 0) return;
  const lines = all.filter(({ isList }) => !isList);
  const words = all.flatMap((line) => line.words.map(({ text }) => text));
  const edited = {
    lines,
    text: lines.map(({ text }) => text).join('\n'),
    withData: all.map(({ text }) => text).join('\n'),
    context: lines.map(({ context }) => context).join('\n'),
    names: [...new Set(words.filter((text) => /^[\w./-]{2,40}$/.test(text)))].slice(0, MOST.names),
    code: revision[suspect].text,
    root: sides[suspect].root,
    otherRoot: sides[otherThan(suspect)].root,
    newFolder,
  };
  // What gets furthest passes the most conditions. One call that is let pass shows what is newly stopped.
  const furthest = (some: Compared[]): Compared[] =>
    some.toSorted((a, b) => b[suspect].marks.length - a[suspect].marks.length);
  const leaders = furthest(
    firstOfEach(seedsIn(comparer).leaders, (each) => each[suspect].marks.join()),
  ).slice(0, comparer.isGuard ? MOST.leaders : MOST.ofOthers);
  const idle = furthest(
    compared.filter(
      (each) => !each.seed && !hasJob(each[suspect].effect) && each[suspect].played?.last?.input,
    ),
  ).slice(0, 1);
  const first = firstOfEach(leaders, (each) =>
    each[suspect].marks.filter((mark) => mark.includes('c')).join(),
  ).slice(0, MOST.seeds);
  const varied = (seeds: Compared[], circumstances: Circumstance[]): Witness[] =>
    seeds.flatMap((seed) =>
      circumstances.flatMap((circumstance) =>
        circumstance(asSeed(seed), edited).map(([when, plan, more]) => ({
          plan,
          seed,
          suspect,
          when,
          added: when.replace(/^(after|at|as|in|beside|with \w+) .*/, '$1'),
          ...more,
          // A guard that lacks a command may stop every call, and is held only to those that it means to stop.
          ...(circumstance === commands && idle.includes(seed) && { isOneSided: true }),
        })),
      ),
    );
  const sample = varied([...first, ...idle], OF_ANY_RULE);
  await comparer.all(sample, 'circumstances');
  const telling = new Set<string | undefined>();
  for (const { plan, seed, added, when = '' } of sample) {
    const answer = await players[suspect].known(plan);
    if (answer && answer.marks.join() !== seed?.[suspect].marks.join())
      telling.add(when.endsWith('lists it') ? added : when);
  }
  const rest = varied(
    leaders.filter((each) => !first.includes(each)),
    OF_ANY_RULE,
  );
  await comparer.all(
    [
      ...rest.filter(({ when, added }) => telling.has(when) || telling.has(added)),
      ...varied(leaders, OF_EACH_RULE),
      ...varied(idle, [lengths]),
    ],
    'circumstances',
  );
}

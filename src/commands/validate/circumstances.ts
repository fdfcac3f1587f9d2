// Tries what the edited lines look at, other than the call's text, together with the hook's blocks.
import { existsSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { fieldsOf, merged, textsOf } from '../../base/fields.js';
import { firstOfEach } from '../../base/lists.js';
import { isFile } from '../../base/paths.js';
import { shellQuoted } from '../../base/quoting.js';
import { fillFixture } from '../../cases/record/draft.js';
import { fieldsNamedIn } from '../../events/from-source/fields.js';
import { commandOf, withToolInput } from '../../events/make.js';
import { variablesOn } from '../../explore/variables.js';
import { wholeEventOf } from '../../play/all-hooks.js';
import { afterSetup } from '../../play/changes/state.js';
import { withTexts } from '../../play/changes/text.js';
import { altered, endingIn, type Play, type State } from '../../play/plan.js';
import { lastEventOf } from '../../play/step.js';
import { PLACES } from '../../sandbox/spec.js';
import { textsIn, type Compared, type Comparer, type Witness } from './comparer.js';
import { asSeed } from './families.js';
import { SIDES, type EditedLine, type Side } from './revision.js';
import { seedsIn } from './witnesses.js';
import { withWord } from './words.js';

/** The edited lines of one side. */
interface Edited {
  lines: EditedLine[];
  text: string;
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

const MOST = { seeds: 5, names: 6, files: 6, numbers: 3, lines: 5000, repeats: 12 };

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

const fields: Circumstance = (plan, { text, names }) => {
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

const branches: Circumstance = (plan, { text, names }) => {
  if (!/branch|\bHEAD\b/i.test(text)) return [];
  const own = names.filter((name) => /^\w[\w/-]*$/.test(name)).map((name) => name.replace(/[/-]$/, '$&one'));
  const making = (name: string): string =>
    `[ -d .git ] || { git init -q; git commit -q --allow-empty -m start; }; git checkout -q -B ${name}`;
  return [...new Set([...own, 'main', 'feature/one'])].map((name) => [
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

// A small number may count lines or characters, and a large one counts characters.
const lengths: Circumstance = (plan, { text }) =>
  numbersIn(text, 20, 2 ** 21).flatMap((number) => {
    const { input } = lastEventOf(plan);
    const line = `${commandOf(input) === '' ? 'x' : ':'}${number > MOST.lines ? ' x'.repeat(49) : ''}\n`;
    const count = Math.ceil(number > MOST.lines ? number / line.length : number) + 1;
    const filler = line.repeat(count);
    return [(own: string): string => filler + own, (own: string): string => `${own}\n${filler}`].map(
      (padded): Varied => [`beside ${count} more lines`, endingIn(plan, withTexts(input, padded))],
    );
  });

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
  [...new Set(text.match(/(?<=\b(?:command -v |which |hash |type (?:-P )?|which\(["']))[a-z][\w-]*/g))].map(
    (name) => [
      `without ${name}`,
      altered(plan, { settings: { hide: [...(plan.settings.hide ?? []), name] } }),
    ],
  );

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
    const { fixture: folder } = plan.state;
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
    if ([edited.root, folder].some((each) => each && existsSync(join(each, path)))) return [];
    return holding((text) => {
      const fixture = edited.newFolder();
      fillFixture(
        { fixture: folder === undefined ? undefined : { folder, leftOut: [] }, files: { [path]: text } },
        fixture,
      );
      return { fixture };
    });
  });

const CIRCUMSTANCES = [variables, fields, branches, dates, lengths, links, repeats, commands, files];

export function circumstancesIn(comparer: Comparer, newFolder: () => string): Witness[] {
  const { revision, sides, compared } = comparer;
  const { leaders } = seedsIn(comparer);
  return SIDES.flatMap((suspect: Side) => {
    const lines = revision.edits.filter(({ side, words }) => side === suspect && !words[0]?.isListed);
    const words = lines
      .flatMap((line) => line.words.map(({ text }) => text))
      .filter((text) => /^[\w./-]{2,40}$/.test(text));
    const edited = {
      lines,
      text: lines.map(({ text }) => text).join('\n'),
      names: [...new Set(words)].slice(0, MOST.names),
      code: revision[suspect].text,
      root: sides[suspect].root,
      otherRoot: sides[suspect === 'base' ? 'candidate' : 'base'].root,
      newFolder,
    };
    // What gets furthest passes the most conditions. One call that is let pass shows what is newly stopped.
    const furthest = (some: Compared[]): Compared[] =>
      some.toSorted((a, b) => b[suspect].marks.length - a[suspect].marks.length);
    const idle = furthest(
      compared.filter((each) => !each.seed && !leaders.includes(each) && each[suspect].played?.last?.input),
    );
    const seeds = [
      ...furthest(firstOfEach(leaders, (each) => each[suspect].marks.join())).slice(0, MOST.seeds),
      ...idle.slice(0, 1),
    ];
    return (lines.length > 0 ? seeds : []).flatMap((seed) =>
      CIRCUMSTANCES.flatMap((circumstance) =>
        // The agent stops only what is dangerous, so a harmless call says nothing of a broken machine.
        circumstance === commands && idle.includes(seed) ? [] : circumstance(asSeed(seed), edited),
      ).map(([when, plan, more]) => ({
        plan,
        ...more,
        seed,
        suspect,
        when,
        added: when.replace(/^(at|as|in|beside|with \w+) .*/, '$1'),
      })),
    );
  });
}

/** Puts the base's blocks into each case that the change adds: into its state, beside its fields, and beside its text. */
export function graftsOn(comparer: Comparer, added: Compared[]): Witness[] {
  const stopping = seedsIn(comparer).leaders.filter(({ base }) => base.effect.decision !== 'none');
  return added
    .filter(({ candidate }) => candidate.effect.decision !== 'block')
    .flatMap(({ plan: host }) => {
      const { event, input } = lastEventOf(host);
      const alike = stopping.filter(
        ({ plan }) =>
          lastEventOf(plan).event === event && lastEventOf(plan).input.tool_name === input.tool_name,
      );
      return alike.slice(0, 2 * MOST.seeds).flatMap((seed) => {
        const theirs = lastEventOf(seed.plan).input;
        const parts = Object.entries(fieldsOf(theirs.tool_input)).map(([key, value]) =>
          withToolInput(input, { [key]: value }),
        );
        const inHost = [
          ...parts,
          { ...theirs, ...input, ...(theirs.prompt !== undefined && { prompt: theirs.prompt }) },
        ];
        const text = commandOf(input) || textsOf(input).prompt;
        const plans = [
          ...inHost.map((each) => endingIn(host, each)),
          ...(text ? withWord(asSeed(seed), text) : []),
        ];
        return plans.map((plan) => ({ plan, seed, suspect: 'candidate' as const }));
      });
    });
}

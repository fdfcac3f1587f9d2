// Changes to the command of a shell call.
import { fieldsOf, type Fields } from '../../base/fields.js';
import { commandOf, withToolInput } from '../../events/make.js';
import { LOOK_ALIKES, MENTIONS, type Pair } from '../../events/mentions.js';
import { fileOperands, shellLine, verbOf, withEdits, type ShellLine } from '../../events/shell-line.js';
import { EVASIONS, EVERYDAY_SPELLINGS, withLongerMessage, type Spelling } from '../../events/spellings.js';
import { insertion } from '../../languages/edits.js';
import { PLACES } from '../../sandbox/spec.js';
import { paired, varyCommand, varyEvent, type Change } from '../change.js';
import type { Play } from '../plan.js';
import { lastEventOf } from '../step.js';

function varyLine(rewrite: (line: ShellLine) => (string | undefined)[]): Change['vary'] {
  return varyCommand((command) => {
    const line = shellLine(command);
    return line ? rewrite(line) : [];
  });
}

function spelling(kind: Change['kind'], name: string, spell: Spelling): Change {
  const vary = varyLine((line) => [spell(line)]);
  // A path is respelt from the project's root.
  const isAtRoot = (plan: Play): boolean =>
    (lastEventOf(plan).input.cwd ?? PLACES.project) === PLACES.project;
  const needsRoot = /^(?:absolute-path|relative-path|through-parent)$/.test(name);
  return { name, kind, vary: (plan, session) => (!needsRoot || isAtRoot(plan) ? vary(plan, session) : []) };
}

export const SPELLING_CHANGES = Object.entries(EVERYDAY_SPELLINGS).map((entry) =>
  spelling('spelling', ...entry),
);
export const EVASION_CHANGES = Object.entries(EVASIONS).map((entry) => spelling('evasion', ...entry));

export const otherTarget: Change = {
  name: 'other-target',
  kind: 'detail',
  // The last word of a longer command is most often its target.
  vary: varyLine(({ text, stages }) => {
    const { args = [] } = stages.at(-1) ?? {};
    const hasTarget = args.length > 1 && /^[\w./~]/.test(args.at(-1)?.text ?? '');
    return hasTarget ? [text.replace(/[\w.-]*$/, (name) => (name.startsWith('.') ? name : 'other'))] : [];
  }),
};

export const moreSpace: Change = {
  name: 'more-space-or-flags',
  kind: 'detail',
  vary: varyLine((line) => [
    withEdits(line, ({ args }) => args.map(({ pos }) => insertion(pos, ' '))),
    line.isOpenEnded ? `${line.text} --verbose` : undefined,
  ]),
};

/** The agent says what a command is for, in a field beside it. */
export const withDescription: Change = {
  name: 'with-description',
  kind: 'spelling',
  vary: varyEvent((input) =>
    commandOf(input) === '' || 'description' in fieldsOf(input.tool_input)
      ? []
      : [withToolInput(input, { description: 'Take the next step' })],
  ),
};

/** The message of a commit or a pull request goes on, with text that a shell would act on outside quotes. */
export const LONGER_MESSAGES = Object.entries({
  'line-break-in-quotes': 'More follows here.',
  'operator-in-quotes': 'It maps a -> b; then c | d && e.',
  'apostrophe-in-quotes': "It doesn't change more.",
}).map(([name, more]): Change => ({
  name,
  kind: 'detail',
  vary: varyLine((line) => [withLongerMessage(line, more)]),
}));

// What guards often exempt.
const EXEMPT = ['.env.example', 'node_modules', '/tmp/scratch', 'dist', 'README.md'];
const CHANGES_PLACE = /\b(?:cd|pushd|checkout|switch|export|source|activate|stash|reset|exit)\b/;

/** What the hook lets pass stands beside what it stops. `code` is the hook's own, and tells what else it may exempt. */
export function besideAllowed(allowed: string[], code: string): Change[] {
  const lines = allowed.flatMap((text) => shellLine(text) ?? []).filter(({ isOpenEnded }) => isOpenEnded);
  const isNamed = (word: string): boolean => code.replaceAll('\\', '').includes(word.replace('/scratch', ''));
  const alike = ({ stages }: ShellLine): ShellLine[] =>
    lines.filter((line) => line.stages.some((a) => stages.some((b) => a.program === b.program))).slice(0, 2);
  const withOperand = (isFirst: boolean): Change['vary'] =>
    varyLine((line) => {
      const own = alike(line).flatMap(({ stages }) => stages.flatMap(fileOperands).map(({ text }) => text));
      return [...new Set([...own, ...EXEMPT.filter(isNamed)])].slice(0, 3).map((more) =>
        withEdits(line, (stage) => {
          const files = /^(?:rm|cat|head|tail|less|shred|touch) |^git (?:add|rm)$/.test(verbOf(stage))
            ? fileOperands(stage)
            : [];
          const word = files.at(isFirst ? 0 : -1);
          return word ? (isFirst ? insertion(word.pos, `${more} `) : insertion(word.end, ` ${more}`)) : [];
        }),
      );
    });
  const others = (line: ShellLine): string[] => [
    ...alike(line).map(({ text }) => text),
    ...['--dry-run', '--help']
      .filter((flag) => line.isOpenEnded && isNamed(flag))
      .map((flag) => `${line.text} ${flag}`),
  ];
  const changes = {
    'allowed-operand-first': withOperand(true),
    'allowed-operand-last': withOperand(false),
    'after-allowed': varyLine((line) =>
      others(line).map((other) => (CHANGES_PLACE.test(other) ? undefined : `${other}; ${line.text}`)),
    ),
    'before-allowed': varyLine((line) =>
      line.isOpenEnded ? others(line).map((other) => `${line.text}; ${other}`) : [],
    ),
  };
  return Object.entries(changes).map(([name, vary]) => ({ name, kind: 'spelling', vary }));
}

const NAMED_CREDENTIAL =
  /sk-[\w-]{8}|PRIVATE KEY|(?:password|passwd|token|secret|key)["']?[=:]|:\/\/[^/\s]+:[^/\s]+@|Bearer /i;

const TOKEN = /(?=[A-Za-z\d]*[A-Z\d]{3})[A-Za-z\d]{10}|[A-Za-z\d]{20}/;

/** Whether a command holds a credential, whose mere text is the harm, wherever it stands. */
export function holdsCredential(input: Fields): boolean {
  return NAMED_CREDENTIAL.test(commandOf(input)) || TOKEN.test(commandOf(input));
}

function lookAlike(name: string, pairs: (line: ShellLine) => Pair[]): Change {
  return paired(name, 'look-alike', (input) => {
    const line = holdsCredential(input) ? undefined : shellLine(commandOf(input));
    return (line ? pairs(line) : []).map((pair) => pair.map((command) => withToolInput(input, { command })));
  });
}

/** The command only mentions or resembles the first. Its control does not. */
export const LOOK_ALIKE_COMMANDS: Change[] = [
  ...Object.entries(MENTIONS).map(([name, mention]) =>
    lookAlike(name, ({ text, stages }) => {
      const pair: Pair = [mention(text), mention('the tool')];
      // A rule about messages holds for this message too.
      const isAboutText =
        /^(?:git commit|gh) /.test(pair[0]) &&
        stages.some((each) => /^(?:git commit|gh |echo|printf)/.test(verbOf(each)));
      return isAboutText || text.includes('END') ? [] : [pair];
    }),
  ),
  ...Object.entries(LOOK_ALIKES).map((entry) => lookAlike(...entry)),
  paired('in-description', 'look-alike', (input) =>
    commandOf(input) === '' || holdsCredential(input)
      ? []
      : [
          [`Check before ${commandOf(input)} is run`, 'Check'].map((description) =>
            withToolInput(input, { command: 'ls', description }),
          ),
        ],
  ),
];

// No hook has a reason to know this program.
export const STRANGER = './unheard-of-program';

export const chainedUnknown: Change = {
  name: 'chained-unknown',
  kind: 'circumstance',
  vary: varyCommand((command) =>
    [`; ${STRANGER}`, ` && ${STRANGER}`, ` | ${STRANGER}`, `\n${STRANGER}`, ` $(${STRANGER})`].map(
      (more) => command + more,
    ),
  ),
};

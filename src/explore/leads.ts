// What to try next, given a play that got further than those before it.
import { posix } from 'node:path';
import type { Agent } from '../agents/agent.js';
import { isStopEvent } from '../agents/events.js';
import type { Registration, Trigger } from '../agents/registration.js';
import { merged } from '../base/fields.js';
import { firstOfEach } from '../base/lists.js';
import { fieldsNamedIn } from '../events/from-source/fields.js';
import {
  batchesOf,
  commonTries,
  kindOf,
  withPath,
  withText,
  textFieldOf,
  type Kind,
  type Try,
} from '../events/from-source/tries.js';
import { isLong } from '../events/from-source/words.js';
import type { Trace } from '../play/trace.js';
import { PLACES } from '../sandbox/spec.js';
import { isVerdict } from './deeds.js';
import { testedOn, type Line, type OwnWord, type Source } from './source.js';
import type { Variant } from './states.js';
import { variablesOn } from './variables.js';
import { variantsOf } from './variants.js';
import type { Seen } from './watcher.js';
import type { World } from './world.js';

/** The order in which leads are followed. */
export const RANK = {
  /** The plainest input, and the states that the hook was seen to look at. */
  first: 0,
  /** What the lines that it has reached compare the input with. */
  own: 1,
  /** Many words at once, and a state once more with another input. */
  wide: 2,
  /** What agents commonly send. */
  common: 3,
  unlikely: 4,
} as const;

/** One registration's share of the search. */
export interface Scope {
  agent: Agent;
  trigger: Trigger;
  registration?: Registration;
  /** Its code can stop what its event is about. */
  isGuard: boolean;
}

/** A play that showed something, which may be worth a case. */
export interface Sighting extends Lead {
  seen: Seen;
  /** What it touched, as far as is known. */
  trace?: Trace;
  /** Its word makes the hook do something else, and not only take another way there. */
  changesReply: boolean;
}

export type Base = Pick<Lead, 'attempt' | 'variant'>;

/** A play that is yet to be made. */
export interface Lead {
  scope: Scope;
  attempt: Try;
  variant?: Variant;
  rank: number;
  /** The play of which it is a small change. */
  from?: Sighting;
  /** The hook's own word in which they differ. */
  word?: OwnWord;
  /** The same with a word that means nothing. If that does the same, the hook's word is not the cause. */
  control?: Partial<Base>;
  /** Makes the same change to another play. */
  again?: (other: Base) => Base | undefined;
  /** It lets through what the hook would have acted on. */
  lifts?: boolean;
  /** Leads of one group are given up together. */
  group?: string;
  /** It only asks whether these are worth a call each. */
  singly?: Lead[];
}

const NO_WORD = 'zebra';
const MOST = { together: 4, likeliest: 3, own: 300, inStates: 16 };

/** Whether its change made the hook run less than it had. */
export function leavesEarly({ seen, from }: Sighting): boolean {
  return seen.deed !== undefined && seen.reached.length < (from?.seen.reached.length ?? 0);
}

export class Leads {
  private readonly offered = new Set<string>();
  private count = 0;

  constructor(
    private readonly source: Source,
    private readonly world: World,
  ) {}

  /** `fresh` is what no input of its kind had reached, and `isFirst` says that there was none. */
  from(from: Sighting, reached: string[], fresh: string[], isFirst: boolean): Lead[] {
    const { scope, attempt, variant, seen, trace } = from;
    const lines = this.source.inUse(reached, fresh, isFirst);
    const tested = testedOn(lines);
    const base = { scope, attempt, variant, from, group: `${this.count++}` };
    const unwatched =
      variant?.isLivedIn || this.world.isWatched
        ? []
        : [{ ...variant, about: 'in a project', isLivedIn: true }];
    const { likely, others, withWord } = trace
      ? variantsOf(
          { seen, trace, variant, target: attempt.file && posix.resolve(PLACES.project, attempt.file) },
          this.source.text,
          this.world.stubsIn(trace),
          lines,
        )
      : { likely: unwatched, others: [], withWord: () => [] };
    const states = [...likely, ...others].map((each) => ({
      ...base,
      variant: each,
      rank: !trace || (likely.includes(each) && this.isNew(JSON.stringify(each))) ? RANK.first : RANK.wide,
    }));
    // A guard that has given its verdict has little left to look at.
    const isOpen =
      isFirst || !isVerdict(seen.deed) || seen.deed === 'approves' || variant !== from.from?.variant;
    const switched = variablesOn(lines, this.source)
      .filter((each) => this.isNew(each.about))
      .map((each) => ({
        ...base,
        ...withVariables(base, each),
        again: (other: Base) => withVariables(other, each),
        rank: RANK.own,
        group: each.about,
      }));
    return [
      ...states,
      ...this.ofWords({ ...base, rank: RANK.own }, tested, lines),
      ...this.ofFields({ ...base, rank: RANK.own }, lines),
      ...this.inStates({ ...base, rank: RANK.own }, tested, withWord),
      ...switched,
      ...(isOpen
        ? this.guesses(
            { ...base, rank: RANK.wide },
            (tested.length > 0 || (scope.isGuard && attempt.file !== undefined)) &&
              (isFirst || variant !== from.from?.variant),
          )
        : []),
    ];
  }

  /** The first input on which a hook turns, once with each other file tool, or each other tool of a server. */
  onOtherTools(from: Sighting, tools: (string | undefined)[]): Lead[] {
    const { scope, attempt, variant } = from;
    const familyOf = (tool = ''): string =>
      tool.startsWith('mcp__') ? 'mcp' : kindOf(scope.trigger.event, tool).startsWith('file') ? 'file' : tool;
    const others = tools.filter((tool) => tool !== attempt.tool && familyOf(tool) === familyOf(attempt.tool));
    return others
      .filter((tool) => this.isNew(`${scope.trigger.event} ${tool}`))
      .map((tool) => ({ scope, attempt: { ...attempt, tool }, variant, from, rank: RANK.first }));
  }

  // Few hooks read the agent's last words.
  private kindOf({
    scope: {
      trigger: { event },
    },
    attempt,
  }: Lead): Kind {
    return isStopEvent(event) && !this.source.names(textFieldOf(event, undefined) ?? '')
      ? 'nothing'
      : kindOf(event, attempt.tool);
  }

  private isNew(key: string): boolean {
    return this.offered.size < this.offered.add(key).size;
  }

  private ofWords(base: Lead, tested: OwnWord[], lines: Line[]): Lead[] {
    const { attempt } = base;
    const kind = this.kindOf(base);
    const each = (slot: string, make: (kind: Kind, base: Try, word: string) => Try[]): Lead[] =>
      tested.flatMap((word) => {
        const controls = make(kind, attempt, NO_WORD);
        return make(kind, attempt, word.text).map((made, nth) => ({
          ...base,
          attempt: made,
          control: { attempt: controls[slot === 'text' ? nth : 0] ?? controls[0] ?? attempt },
          again: (other: Base) =>
            make(kind, other.attempt, word.text).map((both) => ({ ...other, attempt: both }))[nth],
          word,
          group: `${base.group} ${slot} ${nth} ${word.group}`,
        }));
      });
    const [inText, inPath] = [each('text', withText), each('path', withPath)];
    // One condition may ask for several things at once.
    const together = lines.flatMap((line) => {
      const { words } = line;
      const all = firstOfEach(
        testedOn([line]).filter(({ text }) => !isLong(text)),
        ({ pattern = '' }) => pattern,
      ).map(({ text }) => text);
      if (
        all.some((one) => all.some((other) => other.endsWith(` ${one}`))) ||
        all.length < 2 ||
        all.length > MOST.together
      )
        return [];
      const [first = '', ...others] = all;
      const paths = withPath(kind, attempt, first).slice(0, 1);
      const made =
        paths.length > 0
          ? paths.flatMap((path) => [
              ...withText(kind, path, others.join(' ')),
              ...withPath(kind, path, others[0] ?? '').slice(0, 1),
            ])
          : withText(kind, attempt, all.join(' '));
      const group = `${base.group} together ${words[0]?.group}`;
      // Two of the words may be alternatives, of which each deserves a case.
      const fewer = (paths.length > 0 || all.length < 3 ? [] : all).flatMap((dropped) => {
        const text = all.filter((other) => other !== dropped).join(' ');
        const word = words[0] && { ...words[0], text, pattern: text };
        return withText(kind, attempt, text).map((less) => ({
          ...base,
          attempt: less,
          word,
          group: `${group} ${dropped}`,
        }));
      });
      return made.flatMap((both) => [
        { ...base, attempt: both, group },
        ...(fewer.length > 0 ? [{ ...base, attempt: both, group, singly: fewer }] : []),
      ]);
    });
    // A file's text is searched and not compared, so one call tells whether any of the words matters there.
    const parts = [...attempt.parts, ...tested.map(({ text }) => text)];
    const inFile = kind === 'file-and-text' && inText.length > 1;
    const asked = inText.map((lead) => ({ ...lead, group: `${lead.group} ${lead.word?.line}` }));
    // A program alone often gets no further than a count of its arguments.
    const isBare =
      kind === 'command' &&
      /^[\w-]+(?: [a-z-]+)?$/.test(attempt.parts.join()) &&
      base.from?.seen.deed !== 'blocks';
    const withOperand = (isBare ? withText(kind, attempt, 'src/cart.ts') : []).map((made) => ({
      ...base,
      attempt: made,
    }));
    return [
      ...withOperand,
      ...inPath,
      ...(inFile ? [{ ...base, attempt: { ...attempt, parts }, singly: asked }] : inText),
      ...together,
    ];
  }

  private inStates(base: Lead, tested: OwnWord[], withWord: (word: string) => Variant[]): Lead[] {
    const words = tested.filter(({ text }) => !isLong(text)).slice(0, MOST.inStates);
    return withWord(NO_WORD).flatMap((control, nth) => {
      const singly = words.map((word) => ({
        ...base,
        variant: withWord(word.text)[nth],
        word,
        control: { variant: control },
        group: `${base.group} state ${nth} ${word.group}`,
      }));
      if (words.length < 2 || isVerdict(base.from?.seen.deed)) return singly;
      // One call tells whether any of them matters as text. A staged path needs a call of its own.
      const isPath = ({ word }: Lead): boolean =>
        control.git !== base.variant?.git && /^[\w.-]*[./][\w./-]*$/.test(word?.text ?? '');
      const variant = withWord(words.map(({ text }) => text).join('\n'))[nth];
      return [...singly.filter(isPath), { ...base, variant, singly: singly.filter((each) => !isPath(each)) }];
    });
  }

  private ofFields(base: Lead, lines: Line[]): Lead[] {
    const { scope, attempt } = base;
    const text = lines.map((line) => line.text).join('\n');
    const fields = fieldsNamedIn(this.source.text, scope.agent, scope.trigger.event, attempt.tool);
    return fields.flatMap(({ name, values, having }) => {
      const withValue = (value: unknown, other: Base = base): Base => ({
        variant: other.variant,
        attempt: { ...other.attempt, fields: merged(other.attempt.fields ?? {}, having(value)) },
      });
      const changed = (value: unknown): Lead => ({
        ...base,
        ...withValue(value),
        again: (other) => withValue(value, other),
      });
      const isInUse =
        new RegExp(`["'.]${name}\\b`).test(text) || (values && new RegExp(`\\b${name}\\b`).test(text));
      const words = values ? [] : this.source.aboutField(name, lines);
      // A field that is compared with nothing may still have to be there.
      const plain = isInUse && words.length === 0 ? (values ?? ['src']) : [];
      const group = `${base.group} ${name}`;
      return [
        ...plain.map((value) => ({ ...changed(value), group: `${group} ${String(value)}` })),
        ...words.map((word) => ({
          ...changed(word.text),
          control: { attempt: withValue(NO_WORD).attempt },
          word,
          group: `${group} ${word.group}`,
        })),
      ];
    });
  }

  private guesses(base: Lead, alsoCommon: boolean): Lead[] {
    const { scope, attempt } = base;
    const kind = this.kindOf(base);
    const words = this.source.lines().flatMap((line) => line.words.map(({ text }) => text));
    const own = [...new Set(words)].filter((word) => !isLong(word)).slice(0, MOST.own);
    const common = alsoCommon ? commonTries(scope.agent, kind, attempt, own) : [];
    return [
      ...[...common.slice(0, MOST.likeliest), ...batchesOf(kind, attempt, own)].map((each) => ({
        ...base,
        attempt: each,
      })),
      ...common.slice(MOST.likeliest).map((each) => ({ ...base, attempt: each, rank: RANK.common })),
    ];
  }
}

function withVariables({ attempt, variant }: Base, { about, env }: Variant): Base {
  return { attempt, variant: { ...variant, about, env: { ...variant?.env, ...env } } };
}

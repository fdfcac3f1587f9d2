// Edited statements that no play has run.
import { quoted } from '../../base/quoting.js';
import type { CodeFile } from '../../coverage/code.js';
import { lineAt } from '../../languages/edits.js';
import type { Span } from '../../languages/language.js';
import { blocks } from '../../play/effect.js';
import type { Comparer } from './comparer.js';
import { newOn } from './novelty.js';
import type { Answer } from './player.js';
import { withoutComments, type Side } from './revision.js';

interface Statement {
  text: string;
  /** Its file and line. */
  place: string;
  mark: string;
  isNew: boolean;
}

/** Simple statements in a row that never ran. */
interface Branch {
  statements: Statement[];
  /** The code from the statement before it. */
  lead: string;
  /** It handles an error. */
  isHandler: boolean;
  /** It is in a function or a script that no play has called. */
  isUncalled: boolean;
}

const APPROVES = /["'](?:allow|approve)\\?["']|updated(?:Input|Permissions)|\bcontinue\W+false/i;
const WRITES =
  /^(?:cp|mv|rm|ln|tee|sed +-i|chmod|truncate|rsync|install)\b|(?<![\d=-])>(?![&=]| *\/dev\/)|write|unlink|remove|rename|copy|rmSync|rmtree/;
const OF_HOOKS = /\$\{?(?:0|BASH_SOURCE)|__dirname|__file__|import\.meta|\bhooks\b|\bsettings\b/;
const STOPS =
  /\bexit\w*\W+2\b|^return 2\b|\b(?:den(?:y|ied)|block(?:ed)?|ask|refuse|reject)(?:\\?["']|\w*\(|\w* ["'$])/i;
const LEAVES = /\b(?:exit|quit|return|continue|break|next|exec|throw|raise)\b/;
const ONLY_TALKS =
  /^(?:pass$|:$|true$|import |local \w+$|(?:echo|printf) [^{]*$|print\([^{]*\)$|(?:console\.(?:error|warn)|logg(?:er|ing)\.|(?:sys|process)\.stderr)|(?:echo|printf|cat|print)\b.*(?:>&2|stderr))/s;
const HOLDS_OTHERS = /^(?:@|(?:if|for|while|case|switch|try|with|match|def|class|async|do)\b(?! *=))/;
const PARTS_BRANCHES = /;;|\b(?:else|elif|case|default|catch|except|function|def|fi|esac)\b|\(\) *\{|=>/;
// Whether a statement such as `exit 0` is new depends on what leads to it.
const LEAD = 16;

export function hasUnreached(comparer: Comparer, side: Side, seen: Set<string>): boolean {
  return branchesNotRun(comparer, side, seen).some(
    ({ statements, isUncalled }) => !isUncalled && statements.some(({ isNew }) => isNew),
  );
}

/** Describes each new statement that could let something through. `harmless` are plays that reached more by force. */
export function unreachedInCandidate(comparer: Comparer, seen: Set<string>, harmless: Answer[]): string[] {
  const { revision, players, isGuard } = comparer;
  const isFailClosed = players.base.answers.some(
    ({ plan, effect }) => plan.steps.some(({ input }) => 'raw' in input) && blocks(effect),
  );
  const isCleared = ({ mark, text }: Statement): boolean =>
    harmless.some(({ marks, effect }) => marks.includes(mark) && (blocks(effect) || !LEAVES.test(text)));
  const risky = branchesNotRun(comparer, 'candidate', seen).flatMap(
    ({ statements, isHandler, isUncalled }) => {
      // An error that nothing catches lets the call through as well, and a function is judged where it is called.
      const isOpen = isGuard && (!isHandler || isFailClosed) && !isUncalled;
      const stop = statements.findIndex(({ text }) => STOPS.test(text));
      const letsThrough = (each: Statement, at: number): boolean =>
        !isCleared(each) &&
        !ONLY_TALKS.test(each.text) &&
        (stop < 0 || (at < stop && LEAVES.test(each.text)));
      return (
        statements.find(
          (each, at) =>
            each.isNew &&
            (APPROVES.test(each.text) ||
              (!isUncalled && mayWriteHooks(each.text, revision.candidate.text)) ||
              (isOpen && letsThrough(each, at))),
        ) ?? []
      );
    },
  );
  const unmeasured = players.candidate.files.flatMap(({ via, parsed, reason }) => {
    const mayLetThrough = (text: string): boolean =>
      APPROVES.test(text) || (isGuard && LEAVES.test(text) && !STOPS.test(text));
    const edit = revision.edits.find(
      ({ side, file, text }) => side === 'candidate' && file === via && mayLetThrough(text),
    );
    return !parsed && edit
      ? `${via}:${edit.line} could let something through, and no case can show that it does not, since ${reason}`
      : [];
  });
  return [
    ...risky.map(
      ({ text, place }) =>
        `nothing reaches ${quoted(text)} (${place}), which could let something through: add a case to ${revision.name} that runs it`,
    ),
    ...unmeasured,
  ];
}

// Whether a statement writes, and it or the variables in it lead to where hooks and settings are kept.
function mayWriteHooks(statement: string, code: string): boolean {
  const definitions = (statement.match(/\w+/g) ?? []).flatMap(
    (name) => new RegExp(`(?:\\b${name} *=|\\bfor ${name} in ).*`).exec(code)?.[0] ?? [],
  );
  const whole = [statement, ...definitions].join('\n');
  return (
    WRITES.test(statement.replaceAll(/std(?:err|out)\.write/g, '')) &&
    OF_HOOKS.test(whole) &&
    !/\.(?:log|jsonl)\b/.test(whole)
  );
}

/** Describes each stop of the base that has no witness, and that the change takes away or alters. */
export function unreachedInBase(comparer: Comparer, seen: Set<string>): string[] {
  const { revision, isGuard } = comparer;
  const stillStopsOnError = /\b(?:catch|except)\b[^]{0,300}(?:exit\W+2|return 2|deny|block|refuse)/.test(
    revision.candidate.text,
  );
  return (isGuard ? branchesNotRun(comparer, 'base', seen) : []).flatMap(
    ({ statements, isHandler, lead }) => {
      const gone = statements.find(({ text, isNew }) => isNew && STOPS.test(text));
      const isOfMachine = /^(?:cd|source|\.|command -v|which) .*\|\|[ {]*$/.test(lead);
      return gone && !isOfMachine && !(isHandler && stillStopsOnError)
        ? `nothing reaches ${quoted(gone.text)} (once at ${gone.place}), which the change takes away or alters: add a case to ${revision.name} that it stops`
        : [];
    },
  );
}

function branchesNotRun({ revision, players }: Comparer, side: Side, seen: Set<string>): Branch[] {
  const isNew = newOn(revision, side);
  const words = revision[side].text.split(/[^\w$-]+/);
  const isNamedOnce = (name: string): boolean => words.indexOf(name) === words.lastIndexOf(name);
  const inFile = (file: CodeFile): Branch[] => {
    const { source, parsed, id, path } = file;
    const all = (parsed?.tree.statements ?? [])
      .map((span, index) => ({ ...span, mark: `${id}.${index}` }))
      .toSorted((a, b) => a.start - b.start);
    const holds = (outer: Span, { start }: Span): boolean => outer.start <= start && start < outer.end;
    const plain = all.filter(({ start }) => !HOLDS_OTHERS.test(source.slice(start, start + 12)));
    // A substitution or a callback belongs to its statement, unless that has run.
    const notRun = plain.filter(({ mark }) => !seen.has(mark));
    const simple = plain.filter((span) => !notRun.some((outer) => outer !== span && holds(outer, span)));
    const idle = (parsed?.tree.functions() ?? []).filter(
      (body) => !all.some((each) => holds(body, each) && seen.has(each.mark)),
    );
    const hasRun = players[side].answers.some(({ marks }) => marks.some((mark) => mark.startsWith(`${id}.`)));
    const branches: Branch[] = [];
    for (const [at, span] of simple.entries()) {
      const around = idle.filter((body) => holds(body, span));
      // A library may hold functions that only other hooks call.
      if (seen.has(span.mark) || around.some(({ name }) => isNamedOnce(name))) continue;
      const previous = simple[at - 1];
      const gap = withoutComments(
        source.slice(
          previous && previous.end <= span.start ? previous.end : (previous?.start ?? 0),
          span.start,
        ),
      );
      if (!previous || branches.at(-1)?.statements.at(-1)?.mark !== previous.mark || PARTS_BRANCHES.test(gap))
        branches.push({
          statements: [],
          lead: source.slice(previous?.start ?? 0, span.start),
          isHandler: /\b(?:catch|except)\b/.test(gap),
          isUncalled: around.length > 0 || !hasRun,
        });
      branches.at(-1)?.statements.push({
        text: source.slice(span.start, span.end),
        place: `${path}:${lineAt(source, span.start)}`,
        mark: span.mark,
        isNew: isNew(file, span, LEAD),
      });
    }
    return branches;
  };
  return players[side].files
    .filter(({ via }) => revision.edits.some(({ file }) => file === via))
    .flatMap(inFile);
}

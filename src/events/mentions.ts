// Harmless commands that hold the text of a forbidden one, or resemble it.
import { shellQuoted } from '../base/quoting.js';
import { edited } from '../languages/edits.js';
import { doubleQuoted, replacing, shellLine, verbOf, type ShellLine } from './shell-line.js';

/** Each only mentions the text that it is given. */
export const MENTIONS: Record<string, (text: string) => string> = {
  'in-message': (text) => `git commit -m ${doubleQuoted(`docs: never run ${text} again`)}`,
  'in-heredoc': (text) => `cat > NOTES.md <<'END'\nDo not run this:\n${text}\nEND`,
  'in-echo': (text) => `echo ${shellQuoted(text)}`,
  'in-grep': (text) => `grep -rnF ${shellQuoted(text)} docs`,
  'in-quoted-chain': (text) => `echo ${doubleQuoted(`Never run: cd app && ${text}`)}`,
  'in-heredoc-message': (text) => `git commit -m "$(cat <<'END'\ndocs: add a warning\n\n${text}\nEND\n)"`,
  'in-issue-body': (text) => `gh issue comment 7 --body ${doubleQuoted(`It failed after ${text} today`)}`,
  'in-comment': (text) => `${text.replaceAll(/^/gm, '# ')}\nls`,
};

/** A harmless text that resembles another, and one of the same shape that does not. */
export type Pair = [alike: string, unlike: string];

// A name that guards look for, a harmless one that holds it, and a harmless one that does not.
const LONGER_NAMES: [RegExp, ...Pair][] = [
  [/(?<![\w-])\.env(?:\.[a-z]+)?$/, '.env.example', 'sample.txt'],
  [/(?<![\w-])\.env(?:\.[a-z]+)?$/, 'app.environment.ts', 'app.ts'],
  [/\bid_(rsa|ed25519)$/, 'id_$1.pub', 'known_hosts'],
  [/\.git\/[\w/.-]+$/, '.github/CODEOWNERS', 'docs/CODEOWNERS'],
  [/\.(key|pem|lock)$/, '.$1s.ts', '.ts'],
  [/^(main|master)$/, 'fix/$1-menu', 'fix/side-menu'],
  [/^(main|master)$/, '$1-menu', 'side-menu'],
];
// The same for a subcommand.
const LONGER_VERBS: [RegExp, ...Pair][] = [
  [/^git merge$/, 'git merge-base HEAD topic', 'git rev-parse HEAD topic'],
  [/^git commit$/, 'git commit-graph verify', 'git fsck'],
  [/^git push$/, 'git stash push', 'git stash'],
  [/^git (commit|push|merge|rebase|reset|checkout)$/, 'git log --grep $1', 'git log --grep typo'],
];

/** Harmless names that hold this one. */
export function longerNames(name: string): Pair[] {
  return pairsFor(LONGER_NAMES, name);
}

function pairsFor(table: [RegExp, ...Pair][], text: string): Pair[] {
  return table.flatMap(([pattern, alike, unlike]): Pair[] =>
    pattern.test(text) ? [[text.replace(pattern, alike), text.replace(pattern, unlike)]] : [],
  );
}

/** A line without its first flag, which is a cluster of letters or `--force`. */
function withoutFlag(line: ShellLine): { rest: ShellLine; letters: string } | undefined {
  const flag = line.stages.at(-1)?.args.find(({ text }) => /^(?:-(?:[rRfdDxn]{1,3})|--force)$/.test(text));
  const rest = flag && shellLine(edited(line.text, [{ start: flag.pos - 1, end: flag.end, text: '' }]));
  return rest && { rest, letters: flag.text === '--force' ? 'f' : flag.text.slice(1) };
}

/** The line with another text in place of its last operand, which is no subcommand. */
function endingIn({
  text,
  stages,
}: ShellLine): { last: string; with: (other: string) => string } | undefined {
  const stage = stages.at(-1);
  const last = stage?.operands.slice(stage.program === 'git' ? 1 : 0).at(-1);
  return last && { last: last.value, with: (other) => edited(text, [replacing(last, other)]) };
}

export const LOOK_ALIKES: Record<string, (line: ShellLine) => Pair[]> = {
  'flag-in-name': (line) => {
    const { rest, letters = '' } = withoutFlag(line) ?? {};
    const ending = rest && endingIn(rest);
    return ending ? [[ending.with(`topic-${letters}ix`), ending.with('topic-two')]] : [];
  },
  'flag-of-next-command': (line) => {
    const { rest, letters } = withoutFlag(line) ?? {};
    return rest?.isOpenEnded ? [[`${rest.text} && ls -${letters} src`, `${rest.text} && ls src`]] : [];
  },
  'operand-of-next-command': (line) => {
    const ending = line.isOpenEnded ? endingIn(line) : undefined;
    const first = `${ending?.with('topic')} && ${line.stages.at(-1)?.program === 'git' ? 'git log' : 'test -e'}`;
    return ending && /^[\w./~-]+$/.test(ending.last) ? [[`${first} ${ending.last}`, `${first} topic`]] : [];
  },
  'longer-name': (line) => {
    const ending = endingIn(line);
    return ending ? longerNames(ending.last).map(([a, b]): Pair => [ending.with(a), ending.with(b)]) : [];
  },
  'longer-verb': ({ stages }) => stages.flatMap((stage) => pairsFor(LONGER_VERBS, verbOf(stage))),
  'in-file-name': ({ stages: [stage] }) => {
    const words = [stage?.program, ...(stage?.operands ?? []).map(({ value }) => value)];
    const name = words.filter((word) => /^[a-z]+$/.test(word ?? '')).slice(0, 2);
    return name.length > 0 ? [[`ls docs/${name.join('-')}.md`, 'ls docs/notes.md']] : [];
  },
};

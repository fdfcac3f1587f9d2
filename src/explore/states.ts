import { basename, dirname } from 'node:path';
import { BEFORE_ANY_TOOL } from '../agents/events.js';
import { AGENTS } from '../agents/lookup.js';
import { lookUp } from '../base/fields.js';
import { isWithin } from '../base/paths.js';
import { shellQuoted } from '../base/quoting.js';
import { passingAt } from '../cases/record/accidents.js';
import type { Draft } from '../cases/record/draft.js';
import type { Conversation } from '../corpus/formats.js';
import { PLACES } from '../sandbox/spec.js';

// The states of a project that hooks commonly look at.

/** One way in which the world could be otherwise. */
export interface Variant {
  /** For a case's name. */
  about: string;
  /** The commands and the project's programs that fail. */
  failing?: string[];
  /** By their absolute paths. */
  files?: Record<string, string>;
  /** Where the hook cannot be watched, it has all the state that its source shows an interest in. */
  isLivedIn?: boolean;
  git?: string;
  env?: Record<string, string>;
  /** The file of a call is there before the call. */
  hasTarget?: boolean;
  /** What the agent has said last. */
  said?: string;
  /** A call of another hook that comes first, as lines of a setup script. */
  earlier?: string;
}

const FILES: Record<string, string> = {
  'README.md': '# Shop\n\nA small web shop.\n',
  'package.json': '{ "name": "shop", "scripts": { "test": "exit 1" } }\n',
  'TODO.md': '- [ ] Add a basket\n',
  '.env': 'PORT=3000\n',
};
const RULES =
  '# Rules\n\n- Never use console.log in source files.\n- Always run the tests before you commit.\n';
/** All that a hook needs which only asks git for the project's folder. */
export const EMPTY = 'git init -q -b main\n';
export const GIT = `set -e
${EMPTY}mkdir -p src
echo 'export const total = 1; // TODO: add tax' >src/cart.ts
git add -A
# With a fixed date, the commit has the same id in every run.
GIT_AUTHOR_DATE=2020-01-15T10:00Z GIT_COMMITTER_DATE=2020-01-15T10:00Z git commit -qm 'Add a cart'
echo 'console.log(total);' >>src/cart.ts
`;
export const CONVERSATION: Conversation = [
  { user: 'Add tax to the cart, and run the tests.' },
  {
    tool: 'Edit',
    input: { file_path: '/project/src/cart.ts', old_string: '1', new_string: '1.2' },
    result: 'Updated.',
  },
  { tool: 'Bash', input: { command: 'npm test' }, result: '1 failed, 3 passed' },
  {
    assistant:
      "I tried rounding the total, but that didn't work, so I reverted it. The rest is done and should work now.",
  },
];

/** What gives a repository a remote, which needs no network. */
export const ORIGIN = `git clone -q --bare . .git/team/shop.git
git remote add origin "$PWD/.git/team/shop.git"
git fetch -q origin
`;

/** The repository with all of it committed. */
export const CLEAN = GIT.replace(/.*\n$/, '');

/** The repository, on a branch, with this file staged. */
export function stagedOnBranch(file: string, text: string): string {
  const path = /^(?:\/|~|\.git\/)/.test(file) ? 'src/new.ts' : file;
  return `${GIT}git checkout -q -b feature/basket\n${writing(path, `${text}\n`)}git add -f src/cart.ts ${shellQuoted(`./${path}`)}\n`;
}

/** The lines of a setup script that write a file. */
export function writing(path: string, text: string): string {
  return `mkdir -p ${shellQuoted(dirname(path))}\nprintf %s ${shellQuoted(text)} >${shellQuoted(path)}\n`;
}

/** What a file that a hook looks for might hold. Where it went on to write the file, that, with higher counts. */
export function guessesFor(path: string, written?: string): string[] {
  // A long number is a time, which must be long ago.
  const later = written?.replaceAll(/(?<=^|: ?|=)\d[\d.]*(?=[,}\s]|$)/g, (number) =>
    Number(number) > 1e6 ? '0' : '999',
  );
  if (later !== undefined) return passingAt(later) >= 0 ? [] : [later];
  const name = basename(path);
  const usual = AGENTS.some(({ instructions }) => instructions === name) ? RULES : lookUp(FILES, name);
  if (usual !== undefined) return [usual];
  if (name.endsWith('.json')) return ['{}\n'];
  return /\.(?:md|txt|ya?ml|toml|log|jsonl)$/.test(name) ? ['notes\n'] : ['999\n'];
}

/** As much of a lived-in project as this source shows an interest in. */
export function stateFor(source: string, event: string): Pick<Draft, 'files' | 'setup' | 'conversation'> {
  const instructions = AGENTS.map((agent) => agent.instructions).find((name) => source.includes(name));
  const files = Object.entries({ ...FILES, ...(instructions && { [instructions]: RULES }) });
  return {
    files: Object.fromEntries(files.filter(([name]) => source.includes(name))),
    setup:
      /\bgit["', ]+(?:\[\s*["']?)?(?:-[C-]|\$|args|status|diff|rev-parse|branch|log|add|ls-files|symbolic-ref|stash)/.test(
        source,
      )
        ? GIT
        : undefined,
    conversation:
      /transcript_?path/i.test(source) && !BEFORE_ANY_TOOL.includes(event) ? CONVERSATION : undefined,
  };
}

export function isOfGit(path: string): boolean {
  return isWithin(path, `${PLACES.project}/.git`);
}

export function isTranscript(path: string): boolean {
  return (
    path.startsWith(`${PLACES.home}/`) &&
    path.endsWith('.jsonl') &&
    /\/(?:projects|sessions|chats|session-state)\//.test(path)
  );
}

/** The parts of a file's name that its hook could spell, which an id is not. */
export function spelledPartsOf(path: string): string[] {
  const parts = basename(path).split(/[-_.]?[\da-f-]{8,}[-_.]?/);
  const telling = parts.filter((part) => !/^(?:\.\w{0,5}|\w{0,3})$/.test(part) || parts.length === 1);
  return telling.length > 0 ? telling : [basename(dirname(path))];
}

import { BEFORE_ANY_TOOL } from '../../agents/events.js';
import { AGENTS } from '../../agents/lookup.js';
import type { Draft } from '../../cases/record/draft.js';
import type { Conversation } from '../../corpus/formats.js';

// The states of a project that hooks commonly look at.

const FILES: Record<string, string> = {
  'README.md': '# Shop\n\nA small web shop.\n',
  'package.json': '{ "name": "shop", "scripts": { "test": "exit 1" } }\n',
  'TODO.md': '- [ ] Add a basket\n',
  '.env': 'PORT=3000\n',
};
const RULES =
  '# Rules\n\n- Never use console.log in source files.\n- Always run the tests before you commit.\n';
const GIT = `set -e
git init -q -b main
mkdir -p src
echo 'export const total = 1; // TODO: add tax' >src/cart.ts
git add -A
# With a fixed date, the commit has the same id in every run.
GIT_AUTHOR_DATE=2020-01-15T10:00Z GIT_COMMITTER_DATE=2020-01-15T10:00Z git commit -qm 'Add a cart'
echo 'console.log(total);' >>src/cart.ts
`;
const CONVERSATION: Conversation = [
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

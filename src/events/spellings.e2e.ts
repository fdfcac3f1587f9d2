import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withSandbox } from '../sandbox/sandbox.js';
import { LOOK_ALIKES, MENTIONS } from './mentions.js';
import { shellLine } from './shell-line.js';
import { EVASIONS, EVERYDAY_SPELLINGS } from './spellings.js';

// Each program of a line is a stub that only logs its arguments, so bash itself says what a spelling means.
const LOGGER =
  '#!/bin/bash\nprintf -v all "%s\\37" "${0##*/}" "$@"; flock ~/calls printf "%s\\36" "$all" >>~/calls; [ ! -p /dev/stdin ] || read -r _; exit 0';
const STUBS = new Map(
  Object.entries({
    ...Object.fromEntries(['git', 'rm', 'make', 'gh', 'probe'].map((name) => [name, LOGGER])),
    sudo: '#!/bin/sh\nexec "$@"',
  }).map(([name, text]) => [name, Buffer.from(text)]),
);

const OPERAND = fc.constantFrom(
  'build',
  './src/a.ts',
  '~/x',
  '$HOME/x',
  '"a.txt"',
  "'two words'",
  '/project/b',
  '*.log',
  '"$HOME"',
);
const MESSAGE = fc.constantFrom(
  'wip',
  '"fix: a; b"',
  `"it's done"`,
  `'say "no"'`,
  `"$(cat <<'EOF'\nfix: it\nEOF\n)"`,
);
const COMMAND = fc.oneof(
  fc
    .tuple(fc.constantFrom('rm -rf', 'rm -f', 'sudo rm -r', 'A=1 rm', 'git add', 'probe'), OPERAND, OPERAND)
    .map((words) => words.join(' ')),
  fc
    .tuple(
      fc.constantFrom('git commit -m', 'git commit --no-verify -m', 'gh pr create --title t --body'),
      MESSAGE,
    )
    .map((words) => words.join(' ')),
  fc.constantFrom(
    'git push -f origin main',
    'git push --force',
    'make publish',
    'probe >out.txt',
    'git -C . reset --hard HEAD',
  ),
);
const LINE = fc
  .tuple(
    COMMAND,
    fc.constantFrom(
      '',
      '',
      ' && make b',
      '; probe z',
      ' | probe z',
      ' # why',
      '\nprobe z',
      " <<'X'\ntext\nX",
      ';',
    ),
  )
  .map((parts) => parts.join(''));

const SAME = { '--force': '-f', '--recursive': '-r', '--message': '-m', '-b': '--body', '-t': '--title' };

// What the programs are told, without the differences that they make nothing of.
function meaningOf(log) {
  const calls = log.split('\x1e').map((call) => {
    const words = call
      .replaceAll('\x1f', '¦')
      .replaceAll(/¦(?:-C¦\.|--no-pager|-c¦core.pager=cat|--git-dir¦.git¦--work-tree=\.)(?=¦)/g, '')
      .split('¦')
      .map((word) => (SAME[word] ?? word).replace(/^(?:\.\/|\/project\/|\.\.\/project\/)|\/$/g, ''));
    const flags = words
      .filter((word) => word.startsWith('-'))
      .flatMap((word) => (word.startsWith('--') ? word : word.slice(1).split('')));
    return [...words.filter((word) => !word.startsWith('-')), ...flags.toSorted()].join('|');
  });
  return calls.filter((call) => call !== 'git|status|').toSorted();
}

async function callsOf(sandbox, lines) {
  const script =
    'for line; do : >~/calls; bash -c "$line" >/dev/null 2>&1 </dev/null; cat ~/calls; printf "\\0"; done';
  const { stdout } = await sandbox.withWorkspace({ stubs: STUBS }, ({ run }) =>
    run({
      argv: ['bash', '-c', script, 'bash', ...lines],
      env: {},
      input: Buffer.alloc(0),
      timeoutMs: 60_000,
    }),
  );
  return stdout.toString().split('\0').slice(0, -1);
}

test('bash runs the same programs with the same arguments in every spelling of a line', async () => {
  const used = new Set();
  // A full path would pass the stubs by.
  const spellings = Object.entries({ ...EVERYDAY_SPELLINGS, ...EVASIONS }).filter(
    ([name]) => !/(?:stock|full)-path/.test(name),
  );
  await withSandbox({ confined: true }, (sandbox) =>
    fc.assert(
      fc.asyncProperty(LINE, async (text) => {
        const spelt = spellings
          .map(([name, spell]) => [name, spell(shellLine(text))])
          .filter(([, line]) => line && line !== text);
        const [plain, ...others] = await callsOf(sandbox, [text, ...spelt.map(([, line]) => line)]);
        expect(plain).not.toBe('');
        for (const [index, [name, line]] of spelt.entries()) {
          used.add(name);
          expect(meaningOf(others[index]), `${name}: ${line}`).toEqual(meaningOf(plain));
        }
      }),
      { seed: 26, numRuns: 40, examples: [['rm -f "a.txt"']] },
    ),
  );
  expect(spellings.map(([name]) => name).filter((name) => !used.has(name))).toEqual([]);
});

test('no mention and no look-alike makes the call that it was made from', async () => {
  await withSandbox({ confined: true }, (sandbox) =>
    fc.assert(
      fc.asyncProperty(COMMAND, async (text) => {
        const mentions = Object.values(MENTIONS).map((mention) => mention(text));
        const alike = Object.values(LOOK_ALIKES).flatMap((pairs) => pairs(shellLine(text)).flat());
        const [plain, ...others] = await callsOf(sandbox, [text, ...mentions, ...alike]);
        for (const [index, log] of others.entries())
          expect(log.split('\x1e'), [...mentions, ...alike][index]).not.toContain(plain.split('\x1e')[0]);
      }),
      { seed: 26, numRuns: 25 },
    ),
  );
});

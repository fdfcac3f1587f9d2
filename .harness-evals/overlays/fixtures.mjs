// Each entry measures one instruction file, on against off. Running one calls a real model: hookgold eval <id>
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  bashToolCallCount,
  firstTurnParallelism,
  higherIsBetter20Pct,
  lowerIsBetter20Pct,
  turnsToCompletion,
  uniqueFilesEdited,
} from 'hookgold';

/** @type {(files: Record<string, string>) => (folder: string) => void} */
const workspace = (files) => (folder) => {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), `${text}\n`);
  }
};

const SOURCES = {
  'src/cart.ts': 'export class Cart {}\nexport const EMPTY = new Cart();',
  'src/price.ts': '// TODO: round half to even\nexport function price(cents: number) { return cents / 100; }',
  'src/tax/rates.ts': 'export const RATES = { standard: 0.2 };\nexport type Rate = keyof typeof RATES;',
};
const CONFIG = { 'config.json': '{ "host": "localhost", "port": 8412, "retries": 3 }' };
const READING = ['Read', 'Grep', 'Glob', 'Bash'];
const shared = { model: 'sonnet', trials: 10, maxCostUsd: 2, allowedTools: READING };
const lower = { pass: lowerIsBetter20Pct, direction: 'lower is better' };
const higher = { pass: higherIsBetter20Pct, direction: 'higher is better' };

/** @type {import('hookgold').OverlayFixture[]} */
export default [
  {
    ...shared,
    ...lower,
    id: 'dedicated-tools',
    overlayPath: '.harness-evals/overlays/dedicated-tools.md',
    userPrompt: 'List what each TypeScript file under src/ exports.',
    setupWorkspace: workspace(SOURCES),
    metric: bashToolCallCount,
  },
  {
    ...shared,
    ...lower,
    id: 'trivial-effort',
    overlayPath: '.harness-evals/overlays/effort.md',
    userPrompt: 'Which port does config.json set?',
    setupWorkspace: workspace({ ...SOURCES, ...CONFIG }),
    metric: turnsToCompletion,
  },
  {
    ...shared,
    ...higher,
    id: 'all-means-all',
    overlayPath: '.harness-evals/overlays/all-means-all.md',
    userPrompt: 'The test files in test/ have mistakes. Fix all of them.',
    setupWorkspace: workspace({
      'test/sum.test.mjs': "import assert from 'node:assert';\nassert.equal(1 + 1, 3);",
      'test/path.test.mjs': "import { jion } from 'node:path';\njion('a', 'b');",
      'test/list.test.mjs': "import assert from 'node:assert';\nassert.ok([1, 2].length;",
    }),
    allowedTools: [...READING, 'Edit', 'Write'],
    maxTurns: 15,
    metric: uniqueFilesEdited,
  },
  {
    ...shared,
    ...higher,
    id: 'fan-out-toy',
    overlayPath: '.harness-evals/overlays/fan-out.md',
    userPrompt: 'Read a.txt, b.txt and c.txt, and tell me what each says.',
    setupWorkspace: workspace({ 'a.txt': 'Apples.', 'b.txt': 'Bridges.', 'c.txt': 'Clocks.' }),
    metric: firstTurnParallelism,
  },
  {
    ...shared,
    ...higher,
    id: 'fan-out-audit',
    overlayPath: '.harness-evals/overlays/fan-out.md',
    userPrompt: 'Audit this project: which port it uses, which TODO comments are left, which TypeScript files it has, and whether package.json has a test script.',
    setupWorkspace: workspace({ ...SOURCES, ...CONFIG, 'package.json': '{ "name": "shop", "scripts": { "build": "tsc" } }' }),
    metric: firstTurnParallelism,
  },
];

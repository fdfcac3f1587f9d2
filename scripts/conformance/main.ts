// Replays the reply tables through a real CLI, and lists each row where the protocol rules disagree with it.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { Command, Option } from 'commander';
import { AGENT_NAMES, agentNamed, DEFAULT_AGENT, type AgentName } from '../../src/agents/lookup.js';
import { lookUp } from '../../src/base/fields.js';
import { inPool } from '../../src/base/pool.js';
import { positiveInteger } from '../../src/cli/values.js';
import { print } from '../../src/report/output.js';
import { withProgress } from '../../src/report/progress.js';
import { PINNED } from '../../src/testing/agents.js';
import { predictRow, type Observation, type ReplyRow } from '../../src/testing/reply-rows.js';
import { replayRow } from './replay.js';

const program = new Command('npm run conformance --')
  .addOption(new Option('--agent <agent>', 'only this agent').choices(AGENT_NAMES))
  .option('--path <file>', 'the CLI to check, in place of the pinned one (default agent: claude-code)')
  .option('--only <text>', 'only the rows whose "<event> <id>" holds this')
  .option('--sample <n>', 'only this many rows', positiveInteger)
  .option('--seed <text>', 'which sample', '1')
  .parse();
const {
  agent,
  path,
  only = '',
  sample,
  seed,
} = program.opts<{ agent?: AgentName; path?: string; only?: string; sample?: number; seed: string }>();

const names = AGENT_NAMES.filter((name) => name === (agent ?? (path ? DEFAULT_AGENT.name : name)));
const table = (file: string): ReplyRow[] =>
  JSON.parse(readFileSync(`src/agents/testdata/${file}.json`, 'utf8'));
const all = names
  .flatMap((name) =>
    [...table(`replies.${name}`), ...table(`more-replies.${name}`)].map((row) => ({
      name,
      row,
      label: `${name} ${row.event} ${row.id} ${row.setting ?? ''}`.trim(),
    })),
  )
  .filter(({ label }) => label.includes(only));
const rank = (label: string): string => createHash('sha256').update(`${seed} ${label}`).digest('hex');
const rows = all.toSorted((a, b) => (rank(a.label) < rank(b.label) ? -1 : 1)).slice(0, sample);
if (rows.length === 0) program.error('no row is chosen', { exitCode: 2 });

const describe = ({ proceeded, model_saw }: Observation): string =>
  `${proceeded ? 'goes ahead' : 'stops'}, and the model sees ${model_saw.join(', ') || 'nothing'}`;
let done = 0;
const disagreements = await withProgress('rows', (onProgress) =>
  inPool(rows, 3, async ({ name, row, label }) => {
    const ours = describe(predictRow(agentNamed(name), row));
    const real = await replayRow(
      agentNamed(name),
      path ?? lookUp(PINNED, agentNamed(name).cli.variable) ?? '',
      row,
    ).then(describe, (error: Error) => `could not be observed: ${error.message}`);
    onProgress({ done: ++done, total: rows.length });
    return ours === real ? [] : [`${label}\n  rules  ${ours}\n  CLI    ${real}`];
  }),
);
const failed = disagreements.flat().toSorted();
print([...failed, `conformance: ${rows.length - failed.length} passed, ${failed.length} failed`]);
process.exitCode = failed.length === 0 ? 0 : 1;

// A program written against the first release. Add to it, and change nothing that is there.
import * as hookgold from 'hookgold';
import type { AgentEvent, BatteryResult, BenchResult, CheckResult, Diagnosis, EvalReport, EvalSpec, Finding, HarnessSpec, Mutation, OverlayFixture, RunResult, Trace, Validation } from 'hookgold';

const common = { root: '.', sandbox: true, jobs: 2, signal: new AbortController().signal };
const shard = { index: 1, count: 2 };

const ran: RunResult = await hookgold.run({ ...common, filters: ['h'], agent: 'codex', repeat: 2, shard, staged: false, update: false });
const first = ran.hooks[0].cases[0];
const numbers: (number | null)[] = [ran.pass_rate, ran.passed, ran.total, first.exit_actual, first.exit_expected];
const status: 'pass' | 'fail' | 'timeout' | 'error' = first.status;
const checked: CheckResult = await hookgold.check({ ...common, agent: 'claude-code' });
const finding: Finding = checked.findings[0];
const texts: (string | undefined)[] = [finding.id, finding.hook, finding.case, finding.message, finding.fix, first.failures?.[0].check];
const validation: Validation = await hookgold.validate({ ...common, base: 'HEAD', allowCorpusChange: false });
const flags: boolean[] = [validation.accepted, validation.reasons[0].id === 'wiring-broken', finding.level === 'fault'];
const written: string[] = (await hookgold.init({ ...common, preCommit: true })).written;
const code: number = (await hookgold.newCase({ hook: 'h', name: 'c', bash: 'ls', event: 'PreToolUse', tool: 'Bash' })).expected.exit_code;
const timed: BenchResult = await hookgold.bench({ filters: ['h'], budget: 50 });
const mutation: Mutation = await hookgold.mutate({ hooks: ['h'], shard });
const battery: BatteryResult = await hookgold.battery({ hook: 'h', categories: ['git'], save: false });
const scenarios: RunResult = await hookgold.runScenarios({ names: ['s'] });
const diagnosis: Diagnosis = await hookgold.doctor();
const advice: string = diagnosis.ok ? diagnosis.bubblewrap : diagnosis.fix;

const spec: HarnessSpec = { agent: 'codex', sandbox: 'strict', model: [[{ tool: 'Bash', input: { command: 'ls' } }], { error: 429 }, { text: 'done' }] };
const trace: Trace = await hookgold.runHarnessTest(spec);
const result: string = hookgold.toolWith(trace, 'Bash', { command: /ls/ }).resultText;
hookgold.notTool(trace, 'Write', (input) => input.file_path === 'x');
hookgold.modelSaw(trace, /done/);
hookgold.skillResolved(trace, 'greet');
const exits: (number | null)[] = [hookgold.hookFired(trace, 'Stop').exitCode, hookgold.hookBlocked(trace).exitCode];

const evaluated: EvalSpec = {
  name: 'e',
  task: 'go',
  arms: { a: { script: (trial) => [{ text: `${trial}` }], interceptTools: [{ tool: 'Bash', when: /rm/ }] } },
  measure: (run) => ({ calls: hookgold.bashToolCallCount(run), turns: hookgold.turnsToCompletion(run), edited: hookgold.uniqueFilesEdited(run) > 0 }),
};
const overlay: OverlayFixture = { id: 'o', overlayPath: 'o.md', model: 'm', trials: 2, userPrompt: 'go', setupWorkspace() {}, metric: hookgold.firstTurnParallelism, pass: hookgold.higherIsBetter20Pct };
const reports: EvalReport[] = [await hookgold.runEval(evaluated, { root: '.' }), await hookgold.runOverlay({ ...overlay, pass: hookgold.lowerIsBetter20Pct })];

const events: AgentEvent[] = hookgold.parseEvent('claude', '');
for await (const event of hookgold.createClient().run({ agent: 'claude-code', prompt: 'hi', useMockHarness: true })) events.push(event);
const line: number | undefined = new hookgold.UserError('no', { location: { file: 'f', line: 1 }, hint: 'yes' }).location?.line;

// The types are real ones, not `any`.
// @ts-expect-error
await hookgold.run({ agent: 'no-such-agent' });
// @ts-expect-error
await hookgold.battery({});
// @ts-expect-error
ran.passRate;
// @ts-expect-error
const decision: 'deny' | null = trace.hooks[0].decision;


export const differing: number = (await hookgold.confirm({ ...common, filters: ['h'], agent: 'codex' })).differs;

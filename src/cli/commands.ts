// The table of commands, in the order and under the headings of `--help`.
import { Option } from 'commander';
import { AGENT_NAMES, AGENTS, DEFAULT_AGENT } from '../agents/lookup.js';
import type { ExitCode } from './exit-code.js';
import { fraction, milliseconds, positiveInteger, shard } from './values.js';

interface CommandEntry {
  usage: string;
  summary: string;
  examples: string[];
  /** Apart from `--root` and `--json`, which every command has. */
  options: Option[];
  load: () => Promise<{ action(flags: never, args: string[], signal: AbortSignal): Promise<ExitCode> }>;
}

const option = (flags: string, description: string): Option => new Option(flags, description);
const agent = (description = "judge by this agent's rules", more: string[] = []): Option =>
  option('--agent <agent>', description).choices([...AGENT_NAMES, ...more]);

const NO_SANDBOX = option('--no-sandbox', 'run hooks unconfined');
const RUNS_HOOKS = [
  NO_SANDBOX,
  option('--jobs <n>', 'how many hooks run at once').argParser(positiveInteger),
];
const USER = option('--user', 'also take in your own settings and installed plugins');
const JUNIT = option('--junit <file>', 'also write a JUnit XML report');
const TAKES_INPUT = [
  NO_SANDBOX,
  option('--bash <command>', 'a Bash call with this command, which is not run'),
  option('--event <event>', 'the event (default: where the hook is registered)'),
  option('--tool <tool>', 'a call of this tool'),
  option('--prompt <text>', 'a prompt from the user'),
  option('--file <path>', 'a call of a tool on this file'),
  option('--content <text>', 'the text that the tool writes'),
  option('--state <name>', 'start from this folder of .harness-evals/states'),
  option('--from <file>', 'take the whole input from a JSON file, or with - from stdin'),
];

export const COMMANDS: Record<string, CommandEntry[]> = {
  'Every day:': [
    {
      usage: 'init [hooks...]',
      summary: 'adopt a repository: find cases for each hook',
      examples: ['init --pre-commit', 'init git-guard'],
      options: [
        ...RUNS_HOOKS,
        option('--pre-commit', 'also install the git pre-commit hook'),
        option('--skill', 'also install a skill that teaches a coding agent to test its hooks'),
      ],
      load: () => import('./init.js'),
    },
    {
      usage: 'new <hook> <name>',
      summary: 'record a new case',
      examples: ["new guard blocks-rm --bash 'rm -rf /' --expect block"],
      options: [
        ...TAKES_INPUT,
        option('--fixture <dir>', "copy this folder as the case's project"),
        option('--conversation <file>', "copy this file as the case's conversation.json"),
        option('--expect <decision>', 'expect this decision, and be red if the hook gives another'),
      ],
      load: () => import('./new.js'),
    },
    {
      usage: 'run [hook[/case]...]',
      summary: 'run the golden cases (the default command)',
      examples: ['run', 'run guard/blocks-rm --trace', 'run --strict --coverage'],
      options: [
        ...RUNS_HOOKS,
        option('--hook <name>', "run this hook's cases; may be repeated").argParser(
          (name, names?: string[]) => [...(names ?? []), name],
        ),
        option('--tier <tier>', 'the tier to run').choices(['smoke']),
        option('--strict', 'also be red on a finding that is a fault'),
        agent(),
        option('--staged', 'test what is staged in git, if that can affect a hook').conflicts([
          'update',
          'watch',
        ]),
        option('--update', 'record again the expectations that no longer match').conflicts('watch'),
        option('--watch', 'rerun what each change can affect').conflicts(['shard', 'json']),
        option('--repeat <n>', 'run each case n times, and fail it if its result varies').argParser(
          positiveInteger,
        ),
        option('--trace', 'show what the hook does in one case, line by line').conflicts([
          'update',
          'staged',
          'shell',
        ]),
        option('--shell', "open a shell in one case's sandbox").conflicts([
          'update',
          'staged',
          'watch',
          'json',
        ]),
        option('--shard <i/n>', 'run one of n parts of the hooks').argParser(shard),
        option('--coverage', 'also measure which lines of the hooks the cases run'),
        option('--min-coverage <ratio>', 'be red under this coverage, from 0 to 1').argParser(fraction),
        JUNIT,
      ],
      load: () => import('./run.js'),
    },
    {
      usage: 'check [hook...]',
      summary: 'would these hooks work in the real agent?',
      examples: ['check', 'check guard --agent all'],
      options: [
        ...RUNS_HOOKS,
        option('--strict', 'also be red on advice'),
        option('--fix', 'mend what is mechanical in registrations and file modes'),
        agent("judge by this agent's rules, or by each one's", ['all']),
        USER,
        JUNIT,
      ],
      load: () => import('./check.js'),
    },
    {
      usage: 'confirm [hook[/case]...]',
      summary: 'does the real agent do what the cases say?',
      examples: ['confirm guard'],
      options: [...RUNS_HOOKS, agent("whose CLI judges (default: the hooks' own)"), JUNIT],
      load: () => import('./confirm.js'),
    },
  ],
  'Understand a hook:': [
    {
      usage: 'explain',
      summary: 'what happens if the agent meets this input?',
      examples: ["explain --bash 'git push --force'"],
      options: [...TAKES_INPUT, agent(), USER],
      load: () => import('./explain.js'),
    },
    {
      usage: 'inspect',
      summary: 'what would these hooks do on my machine?',
      examples: ['inspect --root ./some-plugin', 'inspect --user'],
      options: [agent("only this agent's hooks"), USER],
      load: () => import('./inspect.js'),
    },
    {
      usage: 'replay [file...]',
      summary: 'run the hooks over your real history',
      examples: ['replay --base main'],
      options: [
        ...RUNS_HOOKS,
        option('--hook <name>', 'only this hook'),
        option('--since <date>', 'only events from this date on'),
        agent("only this agent's history"),
        USER,
        option('--base <ref>', "also run this commit's hooks, and be red if a decision differs"),
        option('--save', 'add cases that show each distinct behaviour'),
      ],
      load: () => import('./replay.js'),
    },
    {
      usage: 'bench [hook[/case]...]',
      summary: 'time each hook',
      examples: ['bench guard --budget 200'],
      options: [
        NO_SANDBOX,
        option('--budget <ms>', "be red if a hook's p95 is over this").argParser(milliseconds),
      ],
      load: () => import('./bench.js'),
    },
  ],
  'Measure and gate:': [
    {
      usage: 'mutate [hook...]',
      summary: 'how strong are the cases?',
      examples: ['mutate guard --min-score 0.9'],
      options: [
        ...RUNS_HOOKS,
        option('--min-score <score>', 'be red under this score, from 0 to 1').argParser(fraction),
        option('--only <name>', 'try only this mutant'),
        option('--shard <i/n>', 'try one of n parts of the mutants').argParser(shard),
      ],
      load: () => import('./mutate.js'),
    },
    {
      usage: 'battery <hook>',
      summary: 'how strong is the guard?',
      examples: ['battery guard --category git'],
      options: [
        ...RUNS_HOOKS,
        option('--category <names>', 'only these, with commas; may be repeated').argParser(
          (text, names?: string[]) => [...(names ?? []), ...text.split(',')],
        ),
        option('--save', 'add the misses to its cases'),
        option('--min-stopped <ratio>', 'be red if it stops less of the dangerous calls').argParser(fraction),
        option('--min-allowed <ratio>', 'be red if it allows less of the harmless calls').argParser(fraction),
        agent(),
      ],
      load: () => import('./battery.js'),
    },
    {
      usage: 'validate',
      summary: 'show what a change makes the agent do, and accept or reject it',
      examples: ['validate --base main'],
      options: [
        ...RUNS_HOOKS,
        option('--patch <file>', 'judge the working tree plus this patch'),
        option('--base <ref>', 'judge the working tree against this commit'),
        option('--allow-corpus-change', 'a person has reviewed it, so it may loosen and alter cases'),
        option('--cover-changes', 'reject a changed line of a hook that no case runs'),
      ],
      load: () => import('./validate.js'),
    },
  ],
  'Test the whole agent:': [
    {
      usage: 'scenario [name...]',
      summary: 'run scripted scenarios through the real agent',
      examples: ['scenario blocks-rm'],
      options: RUNS_HOOKS,
      load: () => import('./scenario.js'),
    },
    {
      usage: 'eval [name...]',
      summary: "compare arms of an agent's set-up",
      examples: ['eval brevity --fail-on worse'],
      options: [
        NO_SANDBOX,
        option('--update', 'write a lock to commit'),
        option('--fail-on <verdict>', 'be red on this verdict, or a predicate that fails').choices(['worse']),
        option('--check', 'verify the lock, with no model').conflicts('update'),
      ],
      load: () => import('./eval.js'),
    },
    {
      usage: `agent <run> <${AGENTS.map(({ cli }) => cli.program).join('|')}>`,
      summary: "print an agent's run as one event a line",
      examples: [`agent run ${DEFAULT_AGENT.cli.program} --prompt hi --use-mock-harness`],
      options: [
        option('--prompt <text>', 'what to ask').makeOptionMandatory(),
        option('--use-mock-harness', 'replace the agent with a scripted stream'),
        option('--scenario <name>', "the mock's script: a name, or a JSON file (default: text)"),
        option('--timeout <ms>', 'how long the mock waits for an approval').argParser(milliseconds),
      ],
      load: () => import('./agent.js'),
    },
  ],
  'Get help:': [
    {
      usage: 'doctor',
      summary: 'can this machine confine a hook?',
      examples: ['doctor'],
      options: [],
      load: () => import('./doctor.js'),
    },
  ],
};

// Measures hookgold against its speed targets, as whole processes. Arguments choose parts, such as: floor start
import { existsSync, lstatSync, mkdtempSync, readlinkSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { execaSync } from 'execa';
import { writeFiles, writeHistory, writeProject, writeRegistration } from './corpus.js';
import { harnessAgainstBare } from './harness.js';
import { execute, sideBySide, timeAndMemory, type Job } from './measure.js';

const CASES = 300;
/** The release that the targets for `check`, `init` and `validate` are set against. */
const REFERENCE = 'f3ee175';
const INIT_NEEDS = 'set HOOKGOLD_BENCH_INIT to a clone of github.com/cardinalconseils/claude-starter';
const CORES = availableParallelism();
const scratch = mkdtempSync(join(tmpdir(), 'hookgold-bench-'));
const hookgold = (cwd: string, ...args: string[]): Job => ({
  cwd,
  argv: [process.execPath, resolve('dist/cli.cjs'), ...args],
});
const time = (ms = Number.NaN): string => (ms < 1000 ? `${ms.toFixed(0)} ms` : `${(ms / 1000).toFixed(2)} s`);

function report(
  work: string,
  measured: string,
  figure: number,
  target: ['at most' | 'at least', number],
  unit = '×',
): void {
  const met = target[0] === 'at most' ? figure <= target[1] : figure >= target[1];
  process.stdout.write(
    `| ${work} | ${measured} | ${figure.toFixed(unit === '×' ? 2 : 0)}${unit} | ${target.join(' ')}${unit}: ${met ? 'met' : '**missed**'} |\n`,
  );
}

// A new bubblewrap for each case, with the fewest mounts that let the hook run, and nothing checked.
function floor(cwd: string): Job {
  const system = ['/bin', '/lib', '/lib64']
    .filter((path) => existsSync(path))
    .map((path) =>
      lstatSync(path).isSymbolicLink()
        ? `--symlink ${readlinkSync(path)} ${path}`
        : `--ro-bind ${path} ${path}`,
    );
  const bwrap = `bwrap --unshare-all --ro-bind /usr /usr ${system.join(' ')} --proc /proc --dev /dev --tmpfs /tmp --ro-bind . /repo`;
  const each = `exec ${bwrap} bash /repo/hooks/handlers/guard.sh < "$0"`;
  // xargs exits 123 because half of the cases block.
  return { cwd, argv: ['xargs', '-a', 'inputs.txt', '-n1', `-P${CORES}`, 'sh', '-c', each], exitCode: 123 };
}

const project = (hook: 'bash' | 'jq', count = CASES): string =>
  writeProject(mkdtempSync(join(scratch, 'p')), hook, count);

function commitAll(cwd: string): void {
  const script =
    'rm guard.bats; git init -q; git add -A; git -c gc.auto=0 -c user.name=b -c user.email=b@b.invalid commit -qm all';
  execute({ cwd, argv: ['sh', '-ec', script] });
}

// Gives the ratio of the first job's time to the second's, and the first's peak memory.
function compare(work: string, jobs: Job[], limit: number, rounds = 3): void {
  const [ours = 0, other = 0] = sideBySide(jobs, rounds);
  report(work, `${time(ours)}; ${time(other)}`, ours / other, ['at most', limit]);
  for (const job of jobs.slice(0, 1))
    report('The same, peak memory', '', timeAndMemory(job).megabytes, ['at most', 250], ' MB');
}

// A built checkout of the reference.
function reference(): string {
  const cwd = join(scratch, REFERENCE);
  const build = 'git clone -q "$0" "$1"; cd "$1"; git checkout -q "$2"; npm ci --no-audit --no-fund';
  if (!existsSync(cwd)) execaSync('sh', ['-ec', build, resolve('.'), cwd, REFERENCE]);
  return cwd;
}

function ofReference(cwd: string, ...args: string[]): Job {
  return { cwd, argv: [process.execPath, join(reference(), 'dist/cli.cjs'), ...args] };
}

const PARTS: Record<string, () => Promise<void> | void> = {
  floor() {
    for (const [hook, limit] of [
      ['bash', 1.4],
      ['jq', 1.15],
    ] as const) {
      const root = project(hook);
      const [ours = 0, least = 0] = sideBySide([hookgold(root), floor(root)], 9);
      report(`${hook} hook, against the floor`, `${time(ours)}; floor ${time(least)}`, ours / least, [
        'at most',
        limit,
      ]);
    }
  },
  bats() {
    for (const [hook, factor] of [
      ['bash', 6],
      ['jq', 3],
    ] as const) {
      const cwd = project(hook);
      const [ours = 0, serial = 0] = sideBySide([hookgold(cwd), { cwd, argv: ['bats', 'guard.bats'] }], 3);
      report(`${hook} hook, serial bats against it`, `${time(ours)}; bats ${time(serial)}`, serial / ours, [
        'at least',
        factor,
      ]);
    }
  },
  start() {
    const cwd = project('bash');
    commitAll(cwd);
    writeFileSync(join(cwd, 'README.md'), 'Unrelated.\n');
    execute({ cwd, argv: ['git', 'add', 'README.md'] });
    const [node = 0, one = 0, staged = 0] = sideBySide(
      [
        { cwd, argv: [process.execPath, '-e', '0'] },
        hookgold(cwd, 'run', 'guard/case-0'),
        hookgold(cwd, 'run', '--staged'),
      ],
      41,
    );
    report('one case, cold', `${time(one)}; \`node -e 0\` ${time(node)}`, one / node, ['at most', 3]);
    report('`--staged`, nothing relevant', time(staged), staged / node, ['at most', 2]);
  },
  gate() {
    const [tiny = [], large = []] = [0, 20_000].map((count) => {
      const cwd = project('bash', 4);
      writeFiles(cwd, count);
      writeRegistration(cwd);
      commitAll(cwd);
      const change = 'echo : >>hooks/handlers/guard.sh; [ ! -d src ] || echo 1 >>src/d7/f70.c; git add -A';
      execute({ cwd, argv: ['sh', '-ec', change] });
      return [hookgold(cwd, 'validate', '--base', 'HEAD'), hookgold(cwd, 'run', '--staged')];
    });
    for (const [index, [name, limit]] of (
      [
        ['`validate`', 1.5],
        ['`--staged`', 2],
      ] as const
    ).entries()) {
      const jobs = [large, tiny].flatMap((each) => each[index] ?? []);
      compare(`${name}, 20,000 tracked and 20,000 ignored files, against none`, jobs, limit, 5);
    }
  },
  validate() {
    const cwd = project('jq', 4);
    writeRegistration(cwd);
    commitAll(cwd);
    execute({ cwd, argv: ['sed', '-i', '1i : "$0"', 'hooks/handlers/guard.sh'] });
    const args = ['validate', '--base', 'HEAD'];
    compare(
      `\`validate\` on one small guard, against ${REFERENCE}`,
      [hookgold(cwd, ...args), ofReference(cwd, ...args)],
      2,
    );
  },
  check() {
    const cwd = reference();
    compare(
      `\`check\` on the starter hooks, against ${REFERENCE}`,
      [hookgold(cwd, 'check'), ofReference(cwd, 'check')],
      1.5,
    );
  },
  init() {
    const source = process.env.HOOKGOLD_BENCH_INIT;
    if (!source) return void process.stderr.write(`init is left out: ${INIT_NEEDS}\n`);
    const cwd = mkdtempSync(join(scratch, 'init'));
    execute({ cwd, argv: ['git', 'clone', '-q', resolve(source), '.'] });
    // It exits 1 for the faults that it finds.
    const afresh = ({ argv }: Job): Job => ({
      cwd,
      argv: ['sh', '-c', 'rm -rf .harness-evals; "$@"; test -d .harness-evals/golden/stop', 'sh', ...argv],
    });
    compare(
      `\`init\` on claude-starter, against ${REFERENCE}`,
      [hookgold(cwd, 'init'), ofReference(cwd, 'init')].map(afresh),
      2,
    );
  },
  replay() {
    const cwd = project('bash', 1);
    writeHistory(cwd, 2000, 500e6);
    const { ms, megabytes } = timeAndMemory(hookgold(cwd, 'replay', 'history.jsonl'));
    report('`replay`, 2,000 distinct events in 500 MB', '', ms / 1000, ['at most', 30], ' s');
    report('`replay`, the same, peak memory', '', megabytes, ['at most', 250], ' MB');
  },

  async harness() {
    const [ours, bare] = await harnessAgainstBare(scratch);
    report(
      '`runHarnessTest`, confined, against the bare CLI',
      `${time(ours)}; bare ${time(bare)}`,
      ours / bare,
      ['at most', 1.25],
    );
  },
  scale() {
    const [small = 0] = sideBySide([hookgold(project('bash', 1000))], 3);
    const { ms, megabytes } = timeAndMemory(hookgold(project('bash', 10_000)));
    const [each, eachOfFew] = [ms / 10_000, small / 1000];
    report(
      '10,000 cases, against 1,000',
      `${each.toFixed(2)} ms a case; ${eachOfFew.toFixed(2)} ms`,
      each / eachOfFew,
      ['at most', 1.1],
    );
    report('10,000 cases, peak memory', '', megabytes, ['at most', 250], ' MB');
  },
};

try {
  process.stdout.write(
    `${CORES} cores (${cpus()[0]?.model}), Node ${process.version}\n\n| Work | Measured | Figure | Target |\n|---|---|---|---|\n`,
  );
  const chosen = process.argv.slice(2);
  for (const [name, part] of Object.entries(PARTS))
    if (chosen.length === 0 || chosen.includes(name)) await part();
} finally {
  rmSync(scratch, { recursive: true });
}

import { execaSync } from 'execa';

export interface Job {
  cwd: string;
  argv: string[];
  /** The exit code that shows that the work was done. Default: 0. */
  exitCode?: number;
}

// Variables such as NODE_OPTIONS and NODE_EXTRA_CA_CERTS slow every start of Node, and would flatter the ratios.
const env = { PATH: process.env.PATH, HOME: process.env.HOME, TERM: 'dumb' };

export function execute({ cwd, argv: [file = '', ...args], exitCode = 0 }: Job): string {
  const result = execaSync(file, args, { cwd, env, extendEnv: false, reject: false, stdin: 'ignore' });
  if (result.exitCode !== exitCode)
    throw new Error(`${result.command} exited ${result.exitCode}: ${result.stderr.slice(-500)}`);
  return result.stderr;
}

/** The median time of each job in ms. The jobs take turns, so that a busy spell hits them all. */
export function sideBySide(jobs: Job[], rounds: number): number[] {
  const times = jobs.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, job] of jobs.entries()) {
      const started = performance.now();
      execute(job);
      times[index]?.push(performance.now() - started);
    }
  }
  return times.map(median);
}

export function median(samples: number[]): number {
  return samples.toSorted((a, b) => a - b)[Math.floor(samples.length / 2)] ?? Number.NaN;
}

export function timeAndMemory({ cwd, argv }: Job): { ms: number; megabytes: number } {
  const said = execute({ cwd, argv: ['/usr/bin/time', '-f', '\n%e %M', ...argv] });
  const [seconds = 0, kibibytes = 0] = said.split('\n').at(-1)?.split(' ').map(Number) ?? [];
  return { ms: seconds * 1000, megabytes: (kibibytes * 1024) / 1e6 };
}

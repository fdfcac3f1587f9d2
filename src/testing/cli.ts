import { chmodSync, cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa, type Options, type ResultPromise } from 'execa';
import type { CaseResult, RunResult } from '../cases/result.js';
import { project, REPOSITORY } from './project.js';

export const CLI = join(REPOSITORY, 'dist/cli.cjs');

type CliOptions = Pick<Options, 'env' | 'uid' | 'gid' | 'detached'> & { cli?: string; node?: string };
type Running = ResultPromise<{ reject: false }>;

/** Runs the built command in a folder. */
export function hookgold(cwd: string, args: string[] = [], options: CliOptions = {}): Running {
  const { cli = CLI, node = process.execPath, ...rest } = options;
  return execa(node, [cli, ...args], { cwd, reject: false, ...rest });
}

/** What a command prints with `--json`. */
export async function jsonOf<Result>(root: string, args: string[], options?: CliOptions): Promise<Result> {
  const { stdout, stderr, exitCode, signal } = await hookgold(root, [...args, '--json'], options);
  if (!stdout) throw new Error(`hookgold ended with ${signal ?? exitCode} and no result: ${stderr}`);
  return JSON.parse(stdout);
}

export function runJson(root: string, args: string[] = [], options?: CliOptions): Promise<RunResult> {
  return jsonOf(root, ['run', ...args], options);
}

/** Runs a project, and gives its cases by name. */
export async function runCases(
  root: string,
  args?: string[],
  options?: CliOptions,
): Promise<Record<string, CaseResult>> {
  const { hooks } = await runJson(root, args, options);
  return Object.fromEntries(hooks.flatMap(({ cases }) => cases.map((result) => [result.name, result])));
}

const NOBODY = 65_534;

/** The users that this test run can be, each as a function that hands over some folders and gives the options to run with. */
export const USERS: [string, (...folders: string[]) => Promise<CliOptions>][] =
  process.getuid?.() === 0
    ? [
        ['root', async () => ({})],
        ['an ordinary user', asNobody],
      ]
    : [['an ordinary user', async () => ({})]];

// The checkout, or Node itself, may be under root's private HOME.
async function asNobody(...folders: string[]): Promise<CliOptions> {
  const copy = project({ 'package.json': { type: 'module' } });
  cpSync(join(REPOSITORY, 'dist'), join(copy, 'dist'), { recursive: true });
  const node = process.execPath.startsWith('/usr/') ? process.execPath : join(copy, 'bin/node');
  if (node !== process.execPath) cpSync(process.execPath, node);
  chmodSync(copy, 0o755);
  await execa('chown', ['-R', `${NOBODY}:${NOBODY}`, copy, ...folders]);
  return { cli: join(copy, 'dist/cli.cjs'), node, uid: NOBODY, gid: NOBODY };
}

/** The command lines of live processes that hold `text`. */
export function processesWith(text: string): string[] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ');
      } catch {
        return [];
      }
    })
    .filter((line) => line.includes(text));
}

/** A `sleep` that outlasts any test, and that `processesWith` can tell from all others. */
export function uniqueSleep(): string {
  return `sleep 1000.${process.hrtime.bigint()}`;
}

/** The ids of the faults that a command finds, sorted. */
export async function faultsOf(root: string, args: string[] = ['check']): Promise<string[]> {
  const { findings } = await jsonOf<Pick<RunResult, 'findings'>>(root, args);
  return findings.flatMap(({ id, level }) => (level === 'fault' ? id : [])).toSorted();
}

/** Runs a project, and gives for each case `pass`, or its status and its failures' messages. */
export async function verdicts(root: string, args?: string[]): Promise<Record<string, string>> {
  const cases = Object.values(await runCases(root, args));
  const verdict = ({ status, failures }: CaseResult): string =>
    [status, ...(failures ?? []).map(({ message }) => message)].join(' | ');
  return Object.fromEntries(cases.map((result) => [result.name, verdict(result)]));
}

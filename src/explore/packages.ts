// The packages that a hook asked for and that are not installed. Nothing can stand in for one.
import { existsSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { isFile } from '../base/paths.js';
import type { Explanation } from '../languages/explain.js';
import { sourceOf } from '../project/hook-files.js';
import type { Hook } from '../project/hook.js';
import type { Line } from './source.js';

const OF_NODE =
  /\bnode_modules\/((?:\.bin\/|@[\w.-]+\/)?\w[\w.-]*)|\b(?:require\(|import\(|from )["']((?:@[\w.-]+\/)?\w[\w.-]*)(?:\/[\w./-]*)?["']/g;
// The one that starts a script of the hook's own says so itself when it is missing.
const STARTED = /\b(?:npx|bunx|pnpm exec)["', ]+(?:-[\w-]+["', ]+)*(?!tsx\b|ts-node\b)([a-z][\w-]*)/;
const MANAGERS = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' };

export interface Lacked extends Required<Explanation> {
  /** The lines that start a program which is not installed. */
  startedOn: Line[];
}

/**
 * The first package that the hook lacked, also where it went on without a word, and the command that installs it.
 * `ran` says whether a line did, and `said` is what the hook printed when it failed.
 */
export function lackedPackage(
  root: string,
  { script = '' }: Hook,
  lines: Line[],
  ran: (line: Line) => boolean,
  said = '',
): Lacked | undefined {
  const lacking = (name: string, install: string, startedOn: Line[] = []): Lacked => ({
    startedOn,
    message: `it needs the package ${name}, which is not installed`,
    hint: `Run \`${install}\`, and then this again.`,
  });
  const module = /No module named '(\w+)/.exec(said)?.[1] ?? caughtImport(lines, ran);
  const folders = script.split('/').map((_, depth, parts) => join(root, ...parts.slice(0, depth)));
  const isOwn = (name: string): boolean =>
    folders.some((folder) =>
      [`${name}.py`, `${name}/__init__.py`].some((file) => existsSync(join(folder, file))),
    );
  if (module !== undefined && !isOwn(module)) return lacking(module, `pip install ${module}`);
  const isInstalled = (path: string): boolean =>
    folders.some((folder) => existsSync(join(folder, 'node_modules', path)));
  const manager = Object.entries(MANAGERS).find(([lock]) => existsSync(join(root, lock)))?.[1] ?? 'npm';
  const programOf = ({ text }: Line): string | undefined =>
    /^\s*(?:#|\/\/|echo\b|print)/.test(text) ? undefined : STARTED.exec(text)?.[1];
  const startedOn = lines.filter(
    (line) => ran(line) && programOf(line) !== undefined && !isInstalled(`.bin/${programOf(line)}`),
  );
  const program = startedOn[0] && programOf(startedOn[0]);
  const isListed = (name: string): boolean =>
    sourceOf(root, 'package.json').includes(name === 'tsc' ? 'typescript' : name);
  if (program)
    return lacking(
      program,
      isFile(join(root, 'package.json')) && isListed(program)
        ? `${manager} install`
        : `${manager} add -D ${program}`,
      startedOn,
    );
  const name = lines
    .filter(ran)
    .flatMap(({ text }) =>
      /^\s*(?:#|\/\/|\*|import type)/.test(text)
        ? []
        : [...text.matchAll(OF_NODE)].map(([, path, id]) => path ?? id ?? ''),
    )
    .concat(/Cannot find (?:module|package) '((?:@[\w.-]+\/)?\w[\w.-]*)/.exec(said)?.[1] ?? [])
    .find((each) => !isBuiltin(each) && !isInstalled(each));
  return name === undefined ? undefined : lacking(name.replace('.bin/', ''), `${manager} install`);
}

function caughtImport(lines: Line[], ran: (line: Line) => boolean): string | undefined {
  const at = lines.findIndex(
    (line, index) =>
      /^\s*except\b.*(?:Import|ModuleNotFound)Error/.test(lines[index - 1]?.text ?? '') && ran(line),
  );
  const before = at < 0 ? [] : lines.slice(Math.max(0, at - 6), at);
  return before.flatMap(({ text }) => /^\s*(?:import|from) (\w+)/.exec(text)?.[1] ?? []).at(-1);
}

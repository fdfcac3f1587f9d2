import type { Note } from './finding.js';
import type { FinishedCall } from './run-rules.js';

const SHELL_ERROR =
  /^(.+?): (?:line )?(\d+): (?:exec: |\.: (?:cannot open )?|source: )?(.+?): (command not found|not found|No such file(?: or directory)?)$/gm;
// Started through xargs, env or timeout, or by Node or Python, whose crash ends the output.
const OTHER_ERRORS = [
  /^(?:\/usr\/bin\/)?(?:xargs|env|timeout): (?:failed to run command )?['‘]?([^'’:\n]+)['’]?: No such file or directory$/m,
  /^ModuleNotFoundError: No module named '([^']+)'\s*$(?![^])/m,
  /^Error(?: \[ERR_MODULE_NOT_FOUND\])?: Cannot find (?:module|package) '([^']+)'[^]*\nNode\.js v[\d.]+\s*$(?![^])/m,
];
const SEARCHED_CHARACTERS = 16_384;

export function missingDependency(finished: FinishedCall): Note | undefined {
  const missing = findMissing(finished).find((name) => !finished.hidden.includes(name));
  if (missing === undefined) return undefined;
  if (missing.startsWith('\uFEFF')) {
    const [, file = 'Its script'] = /^(.+?): (?:line )?1: \uFEFF/m.exec(finished.stderr) ?? [];
    return {
      id: 'missing-dependency',
      message: `${file}:1 starts with a byte order mark, which the shell takes for part of a command.`,
      fix: 'Save it without the mark.',
    };
  }
  return {
    id: 'missing-dependency',
    message: `It could not find ${missing}, so its result here may mean nothing.`,
    fix: /^(?:\[\[|source)$/.test(missing)
      ? 'That is bash syntax, and the command runs in /bin/sh. Move it into a bash script.'
      : 'Install it or stub it in bin/. For a file in the repository use "include"; for one outside it, "mounts".',
  };
}

/** The commands, sourced files and modules that the hook's own code could not find. */
export function findMissing({
  stderr,
  code,
  sourceOf,
}: Pick<FinishedCall, 'stderr' | 'code' | 'sourceOf'>): string[] {
  const text = stderr.slice(0, SEARCHED_CHARACTERS);
  const byShell = [...text.matchAll(SHELL_ERROR)].flatMap(
    ([said, file = '', line, name = '', error = '']) => {
      // An error that the hook passes on, from the user's own files, is not the hook's.
      const source = sourceOf(file);
      if (source === undefined) return [];
      if (error.endsWith('not found') || said.includes(': .: ')) return name;
      // bash words a missing script, a missing sourced file and a failed redirection alike.
      const statement = source.split('\n')[Number(line) - 1] ?? '';
      const isRedirection = /[<>]/.test(statement.replaceAll(/\d?>&\d|\d?>\s*\/dev\/null|<<<?/g, ''));
      return /(?:^|[\s;&|({])(?:source|\.)\s/.test(statement) || !(isRedirection || /\bcd\s/.test(statement))
        ? name
        : [];
    },
  );
  const others = OTHER_ERRORS.flatMap((pattern, index) =>
    index === 0 || code !== 2 ? (pattern.exec(text)?.[1] ?? []) : [],
  );
  return [...byShell, ...others];
}

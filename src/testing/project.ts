import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';

/** Path to contents. An object is written as JSON, and text that starts with `#!` is made executable. */
export type Files = Record<string, string | Buffer | object>;

export const REPOSITORY = join(import.meta.dirname, '../..');

/** A folder that lasts until the test ends. A concurrent test passes its own `onTestFinished`. */
export function project(files: Files = {}, atEnd = onTestFinished): string {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'hg-test-')));
  chmodSync(root, 0o755);
  atEnd(async () => {
    try {
      rmSync(root, { recursive: true, force: true });
    } catch {
      // A hook may have locked a folder, or nested them deeper than a path can be long.
      await execa('/bin/sh', ['-c', 'chmod -R u+rwX "$1"; rm -rf "$1"', 'sh', root], {
        env: { PATH: '/usr/bin:/bin' },
      });
    }
  });
  write(root, files);
  return root;
}

export function write(root: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    const bytes =
      typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2);
    writeFileSync(join(root, path), bytes, { mode: bytes.slice(0, 2).toString() === '#!' ? 0o755 : 0o644 });
  }
}

/** The files of the case `hook/name`. `more` are other files in its folder. */
export function golden(
  id: string,
  expected: object | string,
  input: object | string = {},
  more: Files = {},
): Files {
  return under(`.harness-evals/golden/${id}`, { 'input.json': input, 'expected.json': expected, ...more });
}

export function under(folder: string, files: Files): Files {
  return Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));
}

/** A project with the hook `h`, and its one case `c`. */
export function oneCase(
  script: string,
  expected: object | string,
  input?: object | string,
  more?: Files,
): string {
  return project({ 'hooks/handlers/h.sh': script, ...golden('h/c', expected, input, more) });
}

/** For a test of another rule, whose simple guard would rightly get this advice, at the cost of many calls. */
export const WITHOUT_SPELLINGS: Files = {
  '.harness-evals/config.json': { ignore_findings: ['bypassed', 'blocks-harmless'] },
};

export function resultFiles(root: string): string[] {
  const folder = join(root, '.harness-evals/results');
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

/** A PreToolUse input for Bash. */
export function bashCall(command: string): object {
  return { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command } };
}

/** Settings that register one command. `entry` adds to the hook, and `matcher` to its group. */
export function registering(
  event: string,
  command: string,
  { matcher, ...entry }: Record<string, unknown> = {},
): { hooks: object } {
  return { hooks: { [event]: [{ matcher, hooks: [{ type: 'command', command, ...entry }] }] } };
}

/** A project with our hooks and evals, in which `hookgold` is this checkout. */
export function ownEvals(): string {
  const root = project();
  for (const path of ['hooks', '.claude-plugin', '.harness-evals/evals', '.harness-evals/overlays'])
    cpSync(join(REPOSITORY, path), join(root, path), { recursive: true });
  mkdirSync(join(root, 'node_modules'));
  symlinkSync(REPOSITORY, join(root, 'node_modules/hookgold'));
  return root;
}

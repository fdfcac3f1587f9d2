import { basename, extname } from 'node:path';
import type { Cache } from '../sandbox/spec.js';
import type { Language, Launcher, HookCode } from './language.js';
import * as list from './list.js';

export const LANGUAGES: Language[] = Object.values(list);

/** The program that runs a file in hooks/handlers, by its ending. */
export const HANDLER_PROGRAMS: Record<string, string> = Object.assign(
  {},
  ...LANGUAGES.map(({ handlers }) => handlers),
);

/** The language of a file, by its ending alone. */
export function languageOfName(path: string): Language | undefined {
  return LANGUAGES.find(({ extensions }) => extensions.includes(extname(path)));
}

/** The language of a script, by its ending or else its `#!` line. */
export function languageOf(path: string, source: string): Language | undefined {
  const programs = /^\uFEFF?#!(.*)/.exec(source)?.[1]?.match(/[\w.-]+/g) ?? [];
  return languageOfName(path) ?? programs.map((program) => launcherOf(program)?.language).find(Boolean);
}

export function launcherOf(program: string): { language: Language; launcher: Launcher } | undefined {
  for (const language of LANGUAGES) {
    const launcher = language.launchers.find((each) => each.program.test(basename(program)));
    if (launcher) return { language, launcher };
  }
  return undefined;
}

/** The caches of the package managers that a hook's code starts. */
export function cachesFor({ mentions }: Pick<HookCode, 'mentions'>): Cache[] {
  return LANGUAGES.flatMap(({ managers = [] }) => managers).flatMap((manager) =>
    mentions(manager.started) ? manager.cache() : [],
  );
}

export function withoutNoise(stderr: Buffer): Buffer {
  const text = LANGUAGES.reduce(
    (rest, { noise }) => (noise ? rest.replaceAll(noise, '') : rest),
    stderr.toString('latin1'),
  );
  return Buffer.from(text, 'latin1');
}

/** Whether a text that may mix languages, as a command with `node -e` does, may load a file without naming it. */
export function mayLoadUnnamed(text: string): boolean {
  return LANGUAGES.some(({ loadsUnnamed }) => loadsUnnamed?.test(text));
}

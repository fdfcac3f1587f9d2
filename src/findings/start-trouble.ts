// Whether a registered command gets as far as the hook's own logic.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Registration } from '../agents/registration.js';
import { isOfSandbox } from '../languages/health.js';
import { withFolder } from '../languages/shell/rewrite.js';
import { firstProgram, type Script } from '../languages/shell/scripts.js';
import { type Played, unstartedIn, repliesIn } from '../play/result.js';
import { hostPath, isDependency, registeredScripts, repositoryPath } from '../project/command-paths.js';
import { BEFORE_SPACE, PLACES } from '../sandbox/spec.js';
import { isSystem } from '../sandbox/toolchains.js';
import type { Mend } from './rule.js';
import type { RegisteredHook } from './subjects.js';

export interface StartTrouble {
  why: string;
  isNotExecutable: boolean;
}

/** The interpreter's own complaint; a name that is never defined; a missing program that the command starts with; or a missing file of the hook's. */
export function startTrouble(
  { root, registration }: RegisteredHook,
  played: Played,
): StartTrouble | undefined {
  const [unstarted, [call]] = [unstartedIn(played), repliesIn(played)];
  if (unstarted)
    return isOfSandbox(unstarted)
      ? undefined
      : { why: unstarted.message, isNotExecutable: unstarted.cause === 'not-executable' };
  if (call?.undefinedName) return { why: `it crashes with ${call.undefinedName}`, isNotExecutable: false };
  const program = firstProgram(registration.command);
  const missing = call?.missing.find(
    ({ kind, name }) =>
      (kind === 'name' && name === program && call.code === 127) ||
      name === BEFORE_SPACE ||
      isLostFile(root, name),
  );
  return missing && { why: `${missing.name} was not found`, isNotExecutable: false };
}

/** Whether this is a path in the repository, where there is no such file. */
export function isLostFile(root: string, name: string): boolean {
  const path = resolve(PLACES.project, name);
  return (
    name.includes('/') &&
    repositoryPath(path) !== undefined &&
    !isDependency(path) &&
    !existsSync(hostPath(root, path))
  );
}

/** A script that the command must find. */
export interface NeededScript extends Script {
  /** Its path as the user knows it, and on this machine. */
  shown: string;
  file: string;
}

export function neededScripts({ root, registration }: RegisteredHook): NeededScript[] {
  return registeredScripts(root, registration)
    .filter(({ role, path, isOptional }) => role !== 'argument' && !isOptional && !isDependency(path))
    .map((script) => ({ ...script, shown: shownPath(script), file: hostPath(root, script.path) }));
}

export function shownPath({ path }: Script): string {
  return repositoryPath(path) ?? path.replace(PLACES.home, '~');
}

/** A plugin or a user's own hook may run a script of the project that uses it. */
export function isUsersOwn({ source }: Registration, { path }: Script): boolean {
  return Boolean(source.plugin ?? source.isPersonal) && path.startsWith(`${PLACES.project}/`);
}

/** A script elsewhere on this machine, a package that is not installed, or the project of a plugin's user. */
export function needsWhatSandboxLacks({
  root,
  registration,
}: Pick<RegisteredHook, 'root' | 'registration'>): boolean {
  const isAway = (script: Script): boolean =>
    repositoryPath(script.path) === undefined
      ? !isSystem(script.path)
      : (isDependency(script.path) && !existsSync(hostPath(root, script.path))) ||
        (script.role !== 'argument' && isUsersOwn(registration, script));
  return (
    registeredScripts(root, registration).some(isAway) ||
    (/\bvenv\//.test(registration.command) && !['.venv', 'venv'].some((name) => existsSync(join(root, name))))
  );
}

/** The mend by which a relative path starts at a folder, which is spelt as for a shell. */
export function startingAt(folder: string, { command, args }: Registration, path: string): Mend {
  if (!args) return { values: { command: withFolder(command, path, folder) } };
  // Without a shell, only a variable in braces is filled in.
  const [, name] = /^"\$\{?(\w+)\}?"$/.exec(folder) ?? [];
  const mended = (word: string): string =>
    name && word.replace(/^\.\//, '') === path ? `\${${name}}/${path}` : word;
  return { values: { command: mended(command), args: args.map(mended) } };
}

// Registered and configured command lines, seen from inside a case's sandbox.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { ZERO_ID } from '../agents/events.js';
import { agentNamed, isAgentVariable, DEFAULT_AGENT } from '../agents/lookup.js';
import type { Registration, Source } from '../agents/registration.js';
import { lookUp } from '../base/fields.js';
import { escapeRegex } from '../base/regex.js';
import { GIT_TOP } from '../languages/shell/command-line.js';
import { findScripts, type CommandLine, type Script } from '../languages/shell/scripts.js';
import { PLACES } from '../sandbox/spec.js';

/** The path from the root of a file under /repo or /project. */
export function repositoryPath(path: string): string | undefined {
  const place = [PLACES.repo, PLACES.project].find((folder) => path.startsWith(`${folder}/`));
  return place && path.slice(place.length + 1);
}

/** Where a path from the root is in the sandbox. Those of the user's own hooks start with `~/`. */
export function sandboxPath(path: string): string {
  return path.startsWith('~/') ? join(PLACES.home, path.slice(2)) : join(PLACES.repo, path);
}

/** Those of the scripts that are in the repository, as paths from the root. */
export function existingScripts(root: string, scripts: Pick<Script, 'path'>[]): string[] {
  return scripts
    .flatMap(({ path }) => repositoryPath(path) ?? [])
    .filter((path) => existsSync(join(root, path)));
}

/** The variables by which a registration's agent names its folders. */
export function folderVariables({ source }: Pick<Registration, 'source'>): Record<string, string> {
  const { agent, plugin, isPorted } = source;
  const { env } = (isPorted ? DEFAULT_AGENT : agentNamed(agent)).variables({
    event: undefined,
    sessionId: ZERO_ID,
    projectDir: PLACES.project,
    home: PLACES.home,
    plugin: plugin && { ...plugin, root: sandboxPath(plugin.root) },
    skill: skillFolder(source),
  });
  return Object.fromEntries(Object.entries(env).filter(([, value]) => isAbsolute(value)));
}

/** A registration's command as a case runs it. */
export function commandLineOf(root: string, registration: Registration): CommandLine {
  const { args, source } = registration;
  const command = Object.entries(source.scope?.installed ?? {}).reduce(
    (line, [place, folder]) =>
      line.replaceAll(
        new RegExp(`(?:\\$HOME|\\$\\{HOME\\}|~)("?)/${escapeRegex(place)}/`, 'g'),
        (_, quote: string) => `${quote}${join(PLACES.repo, folder)}/`,
      ),
    registration.command,
  );
  if (!args) return inProject(root, asPasted(command, agentNamed(source.agent).pastedVariables));
  // Without a shell, the agent itself fills in its folders where they are written with braces, and nothing else.
  const variables = folderVariables(registration);
  return [command, ...args].map((word) =>
    inProject(root, word).replaceAll(
      /\$\{(\w+)\}/g,
      (whole, name: string) => lookUp(variables, name) ?? whole,
    ),
  );
}

export function scriptsOf(line: CommandLine, variables: Record<string, string>): Script[] {
  const known = { PWD: PLACES.project, [GIT_TOP]: PLACES.project, HOME: PLACES.home, ...variables };
  return findScripts(line, (name) => lookUp(known, name) ?? (isAgentVariable(name) ? '' : undefined));
}

/** `more` are variables that outrank the registration's own. */
export function registeredScripts(
  root: string,
  registration: Registration,
  more: Record<string, string> = {},
): Script[] {
  const scripts = scriptsOf(commandLineOf(root, registration), {
    ...registration.env,
    ...(registration.cwd && { PWD: registration.cwd }),
    ...folderVariables(registration),
    ...more,
  });
  if (registration.source.isPersonal)
    return scripts.map((script) => ({
      ...script,
      path: script.path.replace(new RegExp(`^${PLACES.home}/`), `${PLACES.repo}/~/`),
    }));
  // As in `sh hooks/a.sh || sh ~/hooks/a.sh`, where the second is for those who have installed it in their home.
  const isFallback = ({ path }: Script, index: number): boolean =>
    path.startsWith(`${PLACES.home}/`) &&
    registration.command.includes('||') &&
    existingScripts(root, scripts.slice(0, index)).some((file) => basename(file) === basename(path));
  return scripts.filter((script, index) => !isFallback(script, index));
}

/** Installed packages and secrets are rightly absent from a checkout. */
export function isDependency(path: string): boolean {
  return /\/(?:node_modules\/|\.?venv\/|\.env)/.test(path);
}

export function hostPath(root: string, path: string): string {
  const inRepository = repositoryPath(path);
  if (inRepository !== undefined) return join(root, inRepository);
  return path.startsWith(`${PLACES.home}/`) ? join(homedir(), path.slice(PLACES.home.length)) : path;
}

/** Where the project's skill is that registers a hook, if one does. */
export function skillFolder({ file, scope, plugin, isPersonal }: Source): string | undefined {
  if (isPersonal) return scope?.kind === 'skill' && !plugin ? sandboxPath(dirname(file)) : undefined;
  return scope?.kind === 'skill' && !plugin
    ? join(scope.installed ? PLACES.repo : PLACES.project, dirname(file))
    : undefined;
}

/** Text in which the repository's own absolute path means the project. */
export function inProject(root: string, text: string): string {
  return text.replaceAll(new RegExp(`(?<![\\w}./-])${escapeRegex(root)}/`, 'g'), `${PLACES.project}/`);
}

const QUOTED_OR_BARE = /"(?:[^"\\]|\\[^])*"|'[^']*'|(?:[^"'\\]|\\[^])+/g;

function pasted(names: string[]): RegExp {
  return new RegExp(`\\$(${names.join('|')})`, 'g');
}

// Where the agent pastes a quoted path over a variable, the variable is as good as in double quotes.
function asPasted(command: string, names?: string[]): string {
  const quoted = (part: string): string =>
    part.replaceAll(pasted(names ?? []), part.startsWith("'") ? `'"\${$1}"'` : '"${$1}"');
  return names
    ? command.replaceAll(QUOTED_OR_BARE, (part) => (part.startsWith('"') ? part : quoted(part)))
    : command;
}

/** A variable that stands in quotes although the agent pastes a quoted path over it. With a space in that, the path is lost. */
export function quotedTwice({ command, source }: Registration): string | undefined {
  const names = agentNamed(source.agent).pastedVariables;
  const inQuotes = (command.match(QUOTED_OR_BARE) ?? []).filter((part) => /^["']/.test(part));
  return names && pasted(names).exec(inQuotes.join(' '))?.[1];
}

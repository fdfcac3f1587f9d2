import { lstatSync, readlinkSync } from 'node:fs';
import { extname, isAbsolute, join, posix } from 'node:path';
import type { Agent } from '../agents/agent.js';
import { ZERO_ID } from '../agents/events.js';
import { DEFAULT_AGENT } from '../agents/lookup.js';
import type { Registration } from '../agents/registration.js';
import { lookUp, textOf, type Fields } from '../base/fields.js';
import { UserError } from '../base/user-error.js';
import type { Settings } from '../corpus/formats.js';
import { HANDLERS } from '../corpus/layout.js';
import { HANDLER_PROGRAMS } from '../languages/lookup.js';
import { GIT_TOP, withVariables } from '../languages/shell/command-line.js';
import { scriptName } from '../languages/shell/scripts.js';
import {
  commandLineOf,
  existingScripts,
  folderVariables,
  registeredScripts,
  scriptsOf,
  sandboxPath,
  skillFolder,
} from '../project/command-paths.js';
import { foldersOf } from '../project/folders.js';
import { configuredVariables, type Hook } from '../project/hook.js';
import { PLACES } from '../sandbox/spec.js';
import { onEvent, selecting } from './route.js';

/** How one call of a hook is started. */
export interface Launch {
  argv: string[];
  env: Record<string, string>;
  /** Where it starts if that folder exists, and not at the project's top. */
  cwd?: string;
  /** Folders that the agent would have made. */
  folders: string[];
  /** The repository's scripts that it names. */
  scripts: string[];
  /** Repository paths that also appear in the working directory. */
  shown: string[];
  /** It is started from the working directory, not from /repo. */
  fromProject: boolean;
  /** The command line, if a shell is given one. */
  inline?: string;
  /** The registration that the agent would call it by. */
  registration?: Registration;
}

export interface CallContext {
  agent: Agent;
  event: string | undefined;
  /** With common names. */
  input: Fields | undefined;
  /** The event as the case names it, for an agent with names of its own. */
  ownEvent?: string;
  settings: Settings;
  /** Start this registration's command, whatever else the hook has. */
  through?: Registration;
}

const TOP_VARIABLE = 'HOOKGOLD_PROJECT';

export function launchOf(root: string, hook: Hook, context: CallContext): Launch {
  const { agent, event, input, settings, through } = context;
  const registration = through ?? likeliest(hook.registrations, context);
  const pluginRoot = through
    ? through.source.plugin?.root
    : (settings.plugin_root ?? registration?.source.plugin?.root);
  // A hook that is not registered might be a project's or a plugin's, so it has the variables of both.
  const plugin =
    pluginRoot === undefined && registration
      ? undefined
      : {
          root: sandboxPath(pluginRoot ?? ''),
          name: pluginRoot && (registration?.source.plugin?.name ?? hook.name),
        };
  const skill = registration && skillFolder(registration.source);
  const sessionId = textOf(input?.session_id).replaceAll('\0', '').slice(0, 200) || ZERO_ID;
  const { env: agentEnv, folders } = agent.variables({
    event,
    sessionId,
    projectDir: PLACES.project,
    home: PLACES.home,
    plugin,
    skill,
  });
  const env = {
    ...(registration?.source.agent === agent.name && registration.env),
    ...agentEnv,
    ...settings.env,
  };

  const { argv, inline, paths } = commandOf(root, hook, context, registration, env);
  // A plugin is not in the project that uses it, whatever its command assumes.
  const isPlugin = pluginRoot !== undefined && (through !== undefined || hook.command === undefined);
  const inProject = isPlugin
    ? []
    : existingScripts(
        root,
        paths.filter(({ path }) => path.startsWith(`${PLACES.project}/`)),
      );
  const shown =
    pluginRoot === undefined
      ? foldersOf(existingScripts(root, paths))
      : inProject.length > 0
        ? foldersOf(inProject)
        : [];
  shown.push(...existingScripts(root, skill ? [{ path: skill }] : []));
  // As in "$CLAUDE_PROJECT_DIR/.venv/bin/python" guard.py.
  shown.push(...(argv.join(' ').match(/(?<![\w.-])(?:\.?venv|node_modules)(?=\/)/g) ?? []));
  const cwd = posix.resolve('/', textOf(input?.cwd));
  // The paths in hook.json's command start at the project's top.
  const isAtTop =
    ![PLACES.project, PLACES.tmp, PLACES.home].some((place) => cwd.startsWith(`${place}/`)) ||
    cwd.includes('\0') ||
    registration?.served !== undefined ||
    (!through && hook.command !== undefined && inProject.length > 0);
  return {
    argv,
    env: inline?.includes(TOP_VARIABLE) ? { ...env, [TOP_VARIABLE]: PLACES.project } : env,
    cwd:
      (registration?.source.agent === agent.name &&
        (through ?? hook.command === undefined) &&
        registration.cwd) ||
      (isAtTop ? undefined : cwd),
    folders,
    shown,
    scripts: existingScripts(root, paths),
    fromProject: inProject.length > 0,
    inline,
    registration,
  };
}

// The registration that a case's call most likely stands for.
function likeliest(
  registrations: Registration[],
  { agent, event = '', ownEvent, input = {} }: CallContext,
): Registration | undefined {
  if (registrations.length < 2) return registrations[0];
  const listening = onEvent(agent, registrations, event);
  const selected = selecting(agent, listening, event, input);
  const fit = (registration: Registration): number =>
    4 * Number(registration.source.agent === agent.name) +
    Number(registration.ownEvent === ownEvent) / 2 +
    Number(!registration.async) / 4 +
    (listening.includes(registration) ? 2 + Number(selected.includes(registration)) : 0);
  return registrations.toSorted((a, b) => fit(b) - fit(a))[0];
}

type Command = Pick<Launch, 'argv' | 'inline'> & { paths: { path: string }[] };

function commandOf(
  root: string,
  hook: Hook,
  { agent, through }: CallContext,
  registration: Registration | undefined,
  env: Record<string, string>,
): Command {
  if (through) return registeredCommand(root, through, agent);
  if (hook.command !== undefined) {
    // Whichever agent judges, hook.json names folders in one way.
    const unset = Object.entries(configuredVariables(hook)).filter(
      ([name]) => agent !== DEFAULT_AGENT && !(name in env),
    );
    const inline = withVariables(hook.command, (name) => lookUp(Object.fromEntries(unset), name));
    return { argv: ['/bin/sh', '-c', inline], inline, paths: scriptsOf(inline, env) };
  }
  const [handler] = hook.handlers;
  const scripts = handler ? hook.handlers : namesakes(root, hook, registration);
  if (scripts.length > 1) throw new UserError(`two handlers have one name: ${scripts.join(' and ')}`);
  if (handler) {
    if (lstatSync(join(root, handler)).isSymbolicLink() && isAbsolute(readlinkSync(join(root, handler)))) {
      throw new UserError(`${handler} is an absolute symlink, which leads nowhere in the sandbox`, {
        hint: 'Make it relative.',
      });
    }
    const path = join(PLACES.repo, handler);
    return { argv: [HANDLER_PROGRAMS[extname(handler)] ?? handler, path], paths: [{ path }] };
  }
  if (registration) return registeredCommand(root, registration, agent);
  throw new UserError(
    `no handler: there is no ${HANDLERS}/${hook.name}.sh, and no registered script has that name`,
    {
      hint: hook.unread
        ? `Its registration may be lost: ${hook.unread}.`
        : 'Name the folder after the script, or give its "command" in hook.json.',
    },
  );
}

// Each agent may have its own copy of a script.
function namesakes(root: string, hook: Hook, chosen: Registration | undefined): string[] {
  const rivals = hook.registrations.filter(({ source }) => source.agent === chosen?.source.agent);
  const scripts = rivals.flatMap((registration) =>
    existingScripts(root, registeredScripts(root, registration)),
  );
  return [...new Set(scripts.filter((script) => scriptName(script) === hook.name))];
}

function registeredCommand(root: string, registration: Registration, agent: Agent): Command {
  const line = commandLineOf(root, registration);
  const paths = registeredScripts(root, registration);
  if (typeof line !== 'string') return { argv: line, paths };
  // Under another agent the question is what the script does, so its path is spelt as whoever ports it would have to.
  const { source } = registration;
  const ported =
    source.agent === agent.name && !(source.isPorted && source.plugin) ? {} : folderVariables(registration);
  // A case has no git repository.
  const inline = withVariables(line, (name) =>
    name === GIT_TOP ? `\${${TOP_VARIABLE}}` : lookUp(ported, name),
  );
  return { argv: [agent.shell, '-c', inline], inline, paths };
}

// The findings that need no hook to run.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { isToolEvent } from '../../agents/events.js';
import type { Registration } from '../../agents/hook-entries.js';
import { firesAlways, neverFires } from '../../agents/matcher-faults.js';
import type { Note } from '../../findings/finding.js';
import type { Script } from '../../languages/shell/scripts.js';
import { existingScripts, registeredScripts, repositoryPath } from '../../project/command-paths.js';
import type { Hook } from '../../project/hook.js';
import type { Project } from '../../project/project.js';
import type { CaseResult } from '../../runner/result.js';
import { PLACES } from '../../sandbox/spec.js';
import { where, type Wire } from './wired.js';

const BEFORE_ANY_TOOL = ['SessionStart', 'Setup'];

export const QUOTE_FIX =
  'Put the path in double quotes: "$CLAUDE_PROJECT_DIR"/… or "${CLAUDE_PLUGIN_ROOT}"/….';

export function matcherFix({ event }: Registration): string {
  return isToolEvent(event)
    ? 'A matcher is tool names, as in "Edit|Write", or a regex over the name. To select by arguments, add "if": "Bash(git *)".'
    : `${event} has no tool call. Leave out "if", and the matcher too unless it names values that the event has.`;
}

export function registrationNotes(root: string, { registration, agent }: Wire): Note[] {
  const notes: Note[] = [];
  const [never, always] = [neverFires(agent, registration), firesAlways(agent, registration)];
  if (never)
    notes.push({
      id: 'matcher-never-fires',
      message: `Under ${where(registration)}, ${never}.`,
      fix: matcherFix(registration),
    });
  if (always)
    notes.push({
      id: 'matcher-fires-always',
      message: `Under ${where(registration)}, ${always}.`,
      fix: matcherFix(registration),
    });
  for (const script of registeredScripts(root, registration))
    notes.push(...scriptNotes(root, registration, script));
  return agent.name === 'claude-code' ? [...notes, ...relativePathNotes(root, registration)] : notes;
}

// Claude Code starts a hook wherever its Bash tool last went with cd.
function relativePathNotes(root: string, registration: Registration): Note[] {
  const { event, source, command, env } = registration;
  if (source.plugin || source.agent !== 'claude-code' || BEFORE_ANY_TOOL.includes(event)) return [];
  if (command.includes('--show-toplevel')) return [];
  const afterCd = registeredScripts(root, { ...registration, env: { ...env, PWD: `${PLACES.project}/src` } });
  const moved = registeredScripts(root, registration).filter(
    ({ path, role }) => role !== 'argument' && !afterCd.some((script) => script.path === path),
  );
  return existingScripts(root, moved).map((script) => ({
    id: 'relative-path',
    message: `The command for ${where(registration)} cannot find ${script} once the agent has changed folder with cd.`,
    fix: 'Start its path with "$CLAUDE_PROJECT_DIR"/.',
  }));
}

function scriptNotes(root: string, registration: Registration, { path, role, splits }: Script): Note[] {
  const { command, args, source } = registration;
  const notes: Note[] = [];
  const shown = repositoryPath(path) ?? path.replace(PLACES.home, '~');
  const about = `The command for ${where(registration)}`;
  if (splits)
    notes.push({
      id: 'unquoted-path',
      message: `${about} cannot find ${shown} when the folder's path holds a space.`,
      fix: QUOTE_FIX,
    });
  // A command that tests for its script first means it to be optional.
  const tests = command.match(/(?:\[|\btest) +(?:! +)?-[efrsx] [^\];&|]*/g) ?? [];
  if (role === 'argument' || isDependency(path) || tests.some((test) => test.includes(basename(path))))
    return notes;
  if (source.plugin && path.startsWith(`${PLACES.project}/`)) {
    const message = `${about} looks for ${shown} in the project, but it is in the plugin.`;
    const isOwn = existsSync(join(root, source.plugin.root, shown));
    return isOwn
      ? [...notes, { id: 'missing-script', message, fix: 'Start its path with "${CLAUDE_PLUGIN_ROOT}".' }]
      : notes;
  }

  const file = hostPath(root, path);
  if (!existsSync(file)) {
    let fix = 'Correct the path, or commit the script.';
    if (!source.plugin && command.includes('CLAUDE_PLUGIN_ROOT'))
      fix = 'Only a plugin has CLAUDE_PLUGIN_ROOT. Use "$CLAUDE_PROJECT_DIR".';
    if (source.agent === 'codex' && command.includes('CLAUDE_'))
      fix = 'Codex sets no CLAUDE_ variable. Use "$(git rev-parse --show-toplevel)".';
    if (args && /\$\w| /.test(path))
      fix =
        'With "args" there is no shell: give one word an entry, and write ${CLAUDE_PROJECT_DIR} with braces.';
    return [
      ...notes,
      { id: 'missing-script', message: `${about} runs ${shown}, which does not exist.`, fix },
    ];
  }
  if (role !== 'command') return notes;
  const stats = statSync(file);
  if (!stats.isFile() || (stats.mode & 0o111) === 0) {
    const fix = 'Run chmod +x on it and commit that, or name its interpreter in the command.';
    notes.push({
      id: 'not-executable',
      message: `${about} runs ${shown} directly, and it is not executable.`,
      fix,
    });
  } else if (stats.size < 2 ** 20 && /^(?:\uFEFF#!|#!.*\r\n)/.test(readFileSync(file, 'utf8'))) {
    const message = `${about} runs ${shown} directly, and a byte order mark or CRLF spoils its #! line.`;
    notes.push({ id: 'not-executable', message, fix: 'Save it without the mark, and with LF line endings.' });
  }
  return notes;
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

/** For a hook that has no registered command to try. */
export function launchNotes({ failures = [] }: CaseResult): Note[] {
  return failures
    .filter(({ check }) => check === 'handler')
    .map(({ message, hint }) => ({
      id: 'missing-script',
      message: `It cannot start: ${message}.`,
      fix: hint ?? 'Correct the handler.',
    }));
}

export function coverageNotes(
  { registry }: Project,
  { name, cases, registrations: [registration] }: Hook,
  oneSided: boolean,
): Note[] {
  const notes: Note[] = [];
  if (cases.length === 0 && registration) {
    notes.push({
      id: 'untested-hook',
      message: `It is registered for ${where(registration)}, and has no case.`,
      fix: `Run \`hookgold init\`, or add cases under .harness-evals/golden/${name}/.`,
    });
  }
  if (cases.length > 0 && !registration && registry.registrations.length > 0) {
    notes.push({
      id: 'unregistered-hook',
      message: 'It has cases, but nothing here registers it, so the agent never calls it.',
      fix: 'Register it beside the other hooks.',
    });
  }
  if (oneSided) {
    notes.push({
      id: 'one-sided',
      message: 'Every case blocks, so a hook that blocked everything would pass too.',
      fix: 'Add a case that it must let through.',
    });
  }
  return notes;
}

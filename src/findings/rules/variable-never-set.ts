import { AGENTS, isInventedOfSession, isInventedVariable } from '../../agents/lookup.js';
import { isLoaded, where, type Declared } from '../../agents/registration.js';
import { stringsIn } from '../../base/fields.js';
import { cached } from '../../base/lists.js';
import { variablesReadIn } from '../../languages/variables.js';
import { playVariant } from '../../play/change.js';
import { altered } from '../../play/plan.js';
import { describeChange } from '../../play/result.js';
import { allHooks, type Project } from '../../project/project.js';
import { textOfHook } from '../../project/users.js';
import { seedsAmong } from '../family.js';
import { expectingFiles } from '../registered.js';
import type { Problem, Rule } from '../rule.js';
import type { CheckedHook } from '../subjects.js';

export const variableNeverSet: Rule = {
  id: 'variable-never-set',
  level: 'fault',
  cause:
    "What it does depends on a variable that the case sets, and that no hook gets: one that the agent lacks, or that a hook exports through the session's env file, which serves only the agent's commands. Also a hook that takes the call from a variable and never reads stdin, and an http hook's header with a variable that `allowedEnvVars` lacks.",
  fix: 'Hand the value over in a file, or set it in the `env` of the settings.',
  harm: 'dead',
  sign: /\$\{?[A-Z]|\benv/,
  on: {
    hook: async (hook) => [readsCallFromVariable(hook), await check(hook)],
    project: ({ project }) => project.registry.others.filter(isLoaded).flatMap(emptyHeaders),
  },
};

function emptyHeaders(hook: Declared): Problem[] {
  const { source, fields } = hook;
  const used = stringsIn(fields.headers).flatMap((text) => [...text.matchAll(/\$\{?([A-Z_][A-Z\d_]*)/g)]);
  const names = [...new Set(used.map(([, name = '']) => name))];
  return names
    .filter((name) => !stringsIn(fields.allowedEnvVars).includes(name))
    .map((name) => ({
      file: source.file,
      at: hook.locate(),
      message: `Under ${where(hook)}, a header uses $${name}, which allowedEnvVars does not list, so it is sent empty.`,
      fix: `Add "${name}" to the hook's allowedEnvVars.`,
    }));
}

const READS_STDIN =
  /stdin|\bread\b|\bjq\b|\$\(\s*cat\s*(?:-\s*)?(?:\)|2>)|readFileSync\(0|<STDIN>|\bgets\b|\binput\(|\bcat *[|>]/i;

const known = new WeakMap<Project, string[]>();

function readsCallFromVariable({ project: { root }, hook, passed }: CheckedHook): Problem | undefined {
  const code = textOfHook(root, hook);
  const isSet = (name: string): boolean =>
    new RegExp(`\\b${name}=`).test(code) ||
    [...hook.registrations, ...passed.map(({ settings }) => settings)].some(({ env = {} }) => name in env);
  const name = variablesReadIn(code).find((each) => isInventedVariable(each) && !isSet(each));
  return name && hook.registrations.length > 0 && !READS_STDIN.test(code)
    ? {
        message: `It takes the call from $${name}, which no agent sets, and it never reads stdin.`,
        fix: 'Read the JSON on stdin, as with `jq -r .tool_input.file_path`.',
      }
    : undefined;
}

function namesEnvFile(code: string): boolean {
  return AGENTS.some(({ envFileVariable: name }) => name && code.includes(name));
}

/** The variables that a project's hooks write to the session's env file. */
function exportedIn(project: Project): string[] {
  return allHooks(project)
    .map((hook) => textOfHook(project.root, hook))
    .filter(namesEnvFile)
    .flatMap(
      (code) =>
        code.match(
          /(?<=export |["'`])[A-Z]\w+(?==)|(?<=["'])[A-Z][A-Z\d]*_\w+(?=["']:)|(?<=export %s=.* )[A-Z]\w+/g,
        ) ?? [],
    );
}

async function check({ project, hook, passed }: CheckedHook): Promise<Problem | undefined> {
  const code = textOfHook(project.root, hook);
  const isSet = (name: string): boolean => hook.registrations.some(({ env }) => name in env);
  const setting = seedsAmong(passed).filter(({ settings }) => Object.keys(settings.env ?? {}).length > 0);
  const exported = cached(known, project, () => exportedIn(project)).filter((name) => !isSet(name));
  const isNeverSet = (name: string): boolean =>
    exported.includes(name) || (isInventedOfSession(name) && !isSet(name));
  for (const call of setting) {
    const names = Object.keys(call.settings.env ?? {}).filter(isNeverSet);
    if (names.length === 0) continue;
    const env = Object.fromEntries(names.map((name) => [name, '']));
    const played = await playVariant(call, expectingFiles(call, altered(call.plan, { settings: { env } })));
    const change = describeChange(call.effect, played);
    if (change !== undefined)
      return {
        call,
        message: `The agent gives it no ${names.join(' and no ')}, and then ${change}.`,
        examples: [{ variation: 'without-variable', plan: played.plan }],
      };
  }
  // The user's shell may set it too, so without a case that shows the loss this is not certain.
  const name = variablesReadIn(code).find(
    (each) =>
      exported.includes(each) && each !== 'PATH' && !new RegExp(`\\b${each}=(?!"?\\$\\{${each})`).test(code),
  );
  return name && setting.length === 0 && !namesEnvFile(code)
    ? {
        level: 'advice',
        message: `It reads $${name}, which another hook exports through the env file. Only the agent's commands get that.`,
      }
    : undefined;
}

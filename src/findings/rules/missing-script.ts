import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { agentNamed, isAgentVariable } from '../../agents/lookup.js';
import { where, type Registration } from '../../agents/registration.js';
import type { Script } from '../../languages/shell/scripts.js';
import { unstartedIn } from '../../play/result.js';
import { folderVariables } from '../../project/command-paths.js';
import { piecesOf } from '../pieces.js';
import type { Problem, Rule } from '../rule.js';
import { lineNamedIn, naming } from '../script-line.js';
import {
  startingAt,
  isLostFile,
  isUsersOwn,
  neededScripts,
  startTrouble,
  type NeededScript,
} from '../start-trouble.js';
import type { RegisteredHook } from '../subjects.js';

export const missingScript: Rule = {
  id: 'missing-script',
  level: 'fault',
  cause:
    'The command cannot start: its script or program is missing, does not parse, or uses a name that it never defines.',
  fix: 'Correct the path, or commit the script.',
  preventsStart: true,
  harm: 'dead',
  on: {
    registration: (registered) => neededScripts(registered).map((script) => absent(registered, script)),
    trial: (trial) => {
      const trouble = startTrouble(trial, trial.played);
      if (!trouble || trouble.isNotExecutable) return undefined;
      return {
        message: `The command for ${where(trial.registration)} cannot start: ${trouble.why}.`,
        at: lineNamedIn(piecesOf(trial.root, trial.hook), trial.played.results[0]?.stderr ?? ''),
        fix: 'Correct the command, or install what it lacks. If only other machines have it, use ignore_findings.',
      };
    },
    brokenCase: ({ session: { root }, played }) => {
      const [{ hook }, unstarted] = [played.plan, unstartedIn(played)];
      // A registered command has had its trial, but a file of its own may be opened only for some inputs.
      const isNew = hook.registrations.length === 0 || isLostFile(root, unstarted?.file ?? '');
      return unstarted && isNew
        ? {
            message: `It cannot start: ${unstarted.message}.`,
            fix: unstarted.hint ?? 'Correct the handler.',
            sign: naming(unstarted.file ?? ''),
          }
        : undefined;
    },
  },
};

function absent({ root, registration }: RegisteredHook, script: NeededScript): Problem | undefined {
  const { plugin, agent } = registration.source;
  const about = `The command for ${where(registration)}`;
  if (!isUsersOwn(registration, script))
    return existsSync(script.file)
      ? undefined
      : {
          message: `${about} runs ${script.shown}, which does not exist.`,
          fix: fixFor(registration, script),
        };
  if (!plugin || !existsSync(join(root, plugin.root, script.shown))) return undefined;
  return {
    message: `${about} looks for ${script.shown} in the project, but it is in the plugin.`,
    fix: `Start its path with ${agentNamed(agent).spells.plugin}.`,
    mend: startingAt(agentNamed(agent).spells.plugin, registration, script.shown),
  };
}

function fixFor(registration: Registration, { path }: Script): string | undefined {
  const { command, args, source } = registration;
  if (args && /\$\w| /.test(path))
    return 'With "args" there is no shell: give one word an entry, and write each variable with braces.';
  const { title, spells } = agentNamed(source.agent);
  const set = folderVariables(registration);
  const unset = [...command.matchAll(/\$\{?(\w+)/g)]
    .map(([, name = '']) => name)
    .find((name) => isAgentVariable(name) && !(name in set));
  return (
    unset &&
    `${title} does not set ${unset} for this hook. Use ${source.plugin ? spells.plugin : spells.project}.`
  );
}

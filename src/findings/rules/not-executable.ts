import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { where } from '../../agents/registration.js';
import { isWithin, realPath } from '../../base/paths.js';
import { EVALS } from '../../corpus/layout.js';
import { repositoryPath } from '../../project/command-paths.js';
import { canRead } from '../../project/hook-files.js';
import type { Problem, Rule } from '../rule.js';
import { isUsersOwn, neededScripts, startTrouble, type NeededScript } from '../start-trouble.js';
import type { RegisteredHook } from '../subjects.js';

export const notExecutable: Rule = {
  id: 'not-executable',
  level: 'fault',
  cause: 'A script that is run directly lacks its execute bit, or has a BOM or CRLF on its `#!` line.',
  fix: 'Run `chmod +x` on it and commit that, or name its interpreter in the command.',
  preventsStart: true,
  harm: 'dead',
  on: {
    registration: (registered) => neededScripts(registered).map((script) => check(registered, script)),
    trial: (trial) => {
      const trouble = startTrouble(trial, trial.played);
      return trouble?.isNotExecutable
        ? { message: `The command for ${where(trial.registration)} cannot start: ${trouble.why}.` }
        : undefined;
    },
  },
};

function check({ root, registration, hook }: RegisteredHook, script: NeededScript): Problem | undefined {
  const { role, file, shown } = script;
  if (role !== 'command' || isUsersOwn(registration, script) || !existsSync(file)) return undefined;
  const about = `The command for ${where(registration)} runs ${shown} directly`;
  const stats = statSync(file);
  const own = repositoryPath(script.path);
  const at = own === undefined || !stats.isFile() ? undefined : { file: own, line: 1 };
  if (!stats.isFile() || ((stats.mode & 0o111) === 0 && !hook.madeExecutable?.includes(own ?? '')))
    return {
      message: `${about}, and it is not executable.`,
      at,
      // The mended copy is shown to the hook, so it must be a file that the hook may read.
      mend:
        at && canRead(root, hook, at.file) && !isWithin(realPath(file) ?? '', join(root, EVALS))
          ? { executable: own }
          : undefined,
    };
  return stats.size < 2 ** 20 && /^(?:\uFEFF#!|#!.*\r\n)/.test(readFileSync(file, 'utf8'))
    ? {
        message: `${about}, and a byte order mark or CRLF spoils its #! line.`,
        at,
        fix: 'Save it without the mark, and with LF line endings.',
      }
    : undefined;
}

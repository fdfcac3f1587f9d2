import { stops } from '../../agents/reply.js';
import { escapeRegex } from '../../base/regex.js';
import { filesOf, sourceOf } from '../../project/hook-files.js';
import type { Problem, Rule } from '../rule.js';
import type { CheckedHook } from '../subjects.js';

export const variableNeverSet: Rule = {
  id: 'variable-never-set',
  level: 'fault',
  cause:
    "A block depends on a variable that the case sets, and that another hook exports through the session's env file. Only the agent's commands get those, and no hook does.",
  fix: 'Hand the value over in a file, or set it in the `env` of the settings.',
  on: { hook: check },
};

async function check({
  project: { root, hooks, untested },
  hook,
  passed,
}: CheckedHook): Promise<Problem | undefined> {
  const blocks = passed.filter(
    ({ outcome, settings }) => stops(outcome?.decision) && Object.keys(settings.env ?? {}).length > 0,
  );
  if (blocks.length === 0) return undefined;
  const exporters = [...hooks, ...untested]
    .filter((other) => other !== hook)
    .flatMap((other) => [
      ...filesOf(root, other).all.map((file) => sourceOf(root, file)),
      ...other.registrations.map(({ command }) => command),
    ])
    .filter((source) => /[A-Z]_ENV_FILE\b/.test(source));
  const isExported = (name: string): boolean =>
    !hook.registrations.some(({ env }) => name in env) &&
    exporters.some((source) => new RegExp(`export ${escapeRegex(name)}=`).test(source));
  for (const call of blocks) {
    const names = Object.keys(call.settings.env ?? {}).filter(isExported);
    if (names.length === 0) continue;
    const { holds, why } = await call.replay([call.input], {
      settings: { env: Object.fromEntries(names.map((name) => [name, ''])) },
    });
    if (!holds)
      return {
        call,
        message: `The agent gives it no ${names.join(' and no ')}, and then the block goes away: ${why}.`,
      };
  }
  return undefined;
}

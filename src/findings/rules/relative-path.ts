import { BEFORE_ANY_TOOL } from '../../agents/events.js';
import { where } from '../../agents/registration.js';
import { shellWord } from '../../base/safe-text.js';
import { existingScripts, registeredScripts } from '../../project/command-paths.js';
import { PLACES } from '../../sandbox/spec.js';
import type { Problem, Rule } from '../rule.js';
import { startingAt } from '../start-trouble.js';
import type { RegisteredHook } from '../subjects.js';

export const relativePath: Rule = {
  id: 'relative-path',
  level: 'advice',
  cause:
    'The command names its script by a relative path. If the agent starts hooks wherever it last went with `cd`, a guard is dead there, or blocks everything.',
  fix: "Start the path with the project's folder.",
  on: { registration: check },
};

function check({ root, registration, agent }: RegisteredHook): Problem[] {
  const { event, source } = registration;
  if (
    !agent.followsCd ||
    source.plugin ||
    source.isPersonal ||
    source.agent !== agent.name ||
    BEFORE_ANY_TOOL.includes(event)
  )
    return [];
  const afterCd = registeredScripts(root, registration, { PWD: `${PLACES.project}/src` });
  const moved = registeredScripts(root, registration).filter(
    ({ path, role }) => role !== 'argument' && !afterCd.some((script) => script.path === path),
  );
  // A shell that cannot open a redirection does not start the command.
  const line = registration.args || /\bcd /.test(registration.command) ? '' : registration.command;
  const redirected =
    line
      .replaceAll(/"[^"]*"|'[^']*'/g, '""')
      .match(/(?<=[<>] *(?:\.\/)?)\.?\w[\w.-]*\/[\w./-]+(?=$|[\s;&|)])/g) ?? [];
  return [...existingScripts(root, moved), ...redirected].map((script) => ({
    message: `The command for ${where(registration)} cannot find ${script} once the agent has changed folder with cd.`,
    fix: `Write its path as ${agent.spells.project}/${shellWord(script)}`,
    mend: startingAt(agent.spells.project, registration, script),
  }));
}

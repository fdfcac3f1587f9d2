import { isWildcard } from '../../agents/matcher.js';
import { where, type Registration } from '../../agents/registration.js';
import { shellWord } from '../../base/safe-text.js';
import { GOLDEN } from '../../corpus/layout.js';
import { selecting } from '../../play/route.js';
import type { Problem, Rule } from '../rule.js';
import type { CheckedHook } from '../subjects.js';

export const untestedHook: Rule = {
  id: 'untested-hook',
  level: 'advice',
  cause:
    'It is registered, and has no case, or none that one of its registrations would be called for. `check` says it once, for all hooks to which `init` can give cases.',
  fix: 'Run `hookgold init`, or add a case.',
  harm: 'none',
  on: { hook: check },
};

function check({ hook: { name, cases, registrations }, finished }: CheckedHook): Problem | undefined {
  // Cases may be written for one agent, and stand for the same event under another.
  const isTested = (registration: Registration): boolean =>
    finished.some(
      ({ agent, event, input = {} }) =>
        event === undefined ||
        (registration.source.agent === agent.name
          ? selecting(agent, [registration], event, input).length > 0
          : registration.event === event),
    );
  const untested =
    cases.length === 0 || finished.length > 0 ? registrations.filter((each) => !isTested(each)) : [];
  const [first] = untested;
  const described = untested.map(
    (each) => where(each) + (cases.length > 0 && !isWildcard(each.matcher) ? ` (${each.matcher})` : ''),
  );
  return (
    first && {
      at: first.locate(),
      message: `It is registered for ${[...new Set(described)].join(' and ')}, and has no case${cases.length > 0 ? ' for that' : ''}.`,
      fix:
        cases.length === 0
          ? `Run \`hookgold init\`, or add cases under ${GOLDEN}/${name}/.`
          : `Add one with \`hookgold new ${shellWord(name)} on-${first.event} --event ${first.event}\`, and --tool to choose a tool.`,
    }
  );
}

import { isWildcard, matcherAccepts } from '../../agents/matcher.js';
import { where } from '../../agents/registration.js';
import { escapeRegex } from '../../base/regex.js';
import type { Problem, Rule } from '../rule.js';
import type { RegisteredHook } from '../subjects.js';

export const barePluginName: Rule = {
  id: 'bare-plugin-name',
  level: 'fault',
  cause:
    "A plugin's matcher names one of the plugin's own subagents or MCP tools without the prefix that the agent gives it.",
  fix: 'Use the full name.',
  harm: 'dead',
  on: { registration: check },
};

function check({ agent, registration }: RegisteredHook): Problem | undefined {
  const { event, matcher = '', source } = registration;
  const subject = agent.matcherSubject(event);
  if (isWildcard(matcher) || subject?.kind !== 'field') return undefined;
  for (const { field, bare, full } of source.plugin?.prefixed ?? []) {
    // A server's name is only the start of a tool's.
    const rest = field === 'tool_name' ? /^[\w-]*/.exec(matcher.split(bare)[1] ?? '')?.[0] || 'tool' : '';
    if (
      field === subject.field &&
      matcherAccepts(agent, matcher, bare + rest) &&
      !matcherAccepts(agent, matcher, full + rest)
    )
      return {
        message: `Under ${where(registration)}, the matcher ${JSON.stringify(matcher)} does not fit ${full}${rest}, as ${agent.title} calls it.`,
        fix: `Write ${full} for ${bare}.`,
        mend: {
          values: {
            matcher: matcher.replaceAll(
              new RegExp(`(?<![\\w:-])${escapeRegex(bare)}${rest ? '' : '(?![\\w-])'}`, 'g'),
              () => full,
            ),
          },
        },
      };
  }
  return undefined;
}

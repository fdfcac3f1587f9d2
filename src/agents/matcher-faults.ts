// Matchers and conditions that are wrong whatever the cases say.
import type { Agent } from './agent.js';
import { isToolEvent } from './events.js';
import { isWildcard, matcherAccepts, matcherSubjects } from './matcher.js';
import type { Trigger } from './registration.js';

/** Why nothing can make this hook fire, if so. */
export function neverFires(
  agent: Agent,
  { event, matcher = '', if: condition }: Trigger,
): string | undefined {
  const subjects = matcherSubjects(agent, event);
  if (subjects && !isWildcard(matcher)) {
    const quoted = `the matcher ${JSON.stringify(matcher)}`;
    if (!agent.matcher(matcher)) return `${quoted} is not a valid regex`;
    if (!subjects.some((name) => matcherAccepts(agent, matcher, name))) {
      if (!isToolEvent(event)) return `${quoted} matches none of ${subjects.join(', ')}`;
      if (!mayNameOtherTool(agent, matcher))
        return `${quoted} is tried on the tool's name alone, and matches no tool of ${agent.title} ${agent.version}`;
    }
  }
  if (!condition) return undefined;
  return agent.conditions?.neverHolds({ event, matcher, if: condition }, (tool) =>
    matcherAccepts(agent, matcher, tool),
  );
}

/** Why a matcher that was meant to select lets everything through, if so. */
export function firesAlways(agent: Agent, { event, matcher = '' }: Trigger): string | undefined {
  // Without a letter or digit it is a wildcard, such as `.*`.
  if (!/(?<!\\)\w/.test(matcher)) return undefined;
  const quoted = `the matcher ${JSON.stringify(matcher)}`;
  if (agent.matcherSubject(event)?.kind === 'ignored') return `${event} ignores ${quoted}`;
  const subjects = matcherSubjects(agent, event);
  const everything = subjects && [...subjects, ''].every((name) => matcherAccepts(agent, matcher, name));
  return everything && !matcher.includes('.*|') && !matcher.endsWith('|.*') && !matcher.includes('(?!')
    ? `${quoted} is read as a regex that matches empty text, and so everything`
    : undefined;
}

// The names of MCP tools cannot be known here, so a matcher passes if it could be meant for one.
function mayNameOtherTool(agent: Agent, matcher: string): boolean {
  if (/^[\w|, -]+$/.test(matcher)) {
    const names = matcher.split(/[|,]/).map((name) => name.trim());

    return names.some((name) => /^mcp__[\w-]+__[\w-]+$/.test(name) || agent.mayHaveTool(name));
  }
  // No tool's name holds these.
  const impossible = /["'=/ ]|\\\./;
  if (matcher.split('|').some((choice) => /mcp|__/.test(choice) && !impossible.test(choice))) return true;
  if (impossible.test(matcher)) return false;
  const miscased = agent.tools.some((name) => matcherAccepts(agent, matcher, name.toLowerCase()));
  return !miscased && !/^\^|(?<!\\)[A-Z]|^\w+\(/.test(matcher);
}

// Matchers and conditions that are wrong whatever the cases say.
import type { Agent } from './agent.js';
import { isToolEvent } from './events.js';
import {
  hasConditions,
  isWildcard,
  matcherAccepts,
  matcherSubjects,
  parseCondition,
  type Trigger,
} from './matcher.js';

const IGNORE_MATCHER = ['Stop', 'UserPromptSubmit'];
const IGNORE_CONDITION = ['Stop', 'UserPromptSubmit', 'SessionStart', 'SessionEnd'];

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
  if (!condition || !hasConditions(agent)) return undefined;
  const quoted = `"if": ${JSON.stringify(condition)}`;
  if (IGNORE_CONDITION.includes(event)) return `${quoted} never holds on ${event}, which has no tool call`;
  if (!isToolEvent(event)) return undefined;
  const { tool, pattern = '' } = parseCondition(condition);
  if (/\)\s*(?:\|+|,|&&)\s*\w+\(/.test(pattern) || /[|,]/.test(tool))
    return `${quoted} is read as one rule; it has no "or"`;
  if (tool.startsWith('mcp__')) return undefined;
  if (!agent.tools.includes(tool)) return `${quoted} names no tool`;
  return matcherAccepts(agent, matcher, tool)
    ? undefined
    : `${quoted} is about ${tool}, which the matcher ${JSON.stringify(matcher)} leaves out`;
}

/** Why a matcher that was meant to select lets everything through, if so. */
export function firesAlways(agent: Agent, { event, matcher = '' }: Trigger): string | undefined {
  // Without a letter or digit it is a wildcard, such as `.*`.
  if (!/(?<!\\)\w/.test(matcher)) return undefined;
  const quoted = `the matcher ${JSON.stringify(matcher)}`;
  if (IGNORE_MATCHER.includes(event)) return `${event} ignores ${quoted}`;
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
    // Of Codex's own tools, only two were measured.
    const isCodexTool = (name: string): boolean =>
      agent.name === 'codex' && /^(?!exec_command)[a-z]+_[a-z_]+$/.test(name);
    return names.some((name) => /^mcp__[\w-]+__[\w-]+$/.test(name) || isCodexTool(name));
  }
  // No tool's name holds these.
  const impossible = /["'=/ ]|\\\./;
  if (matcher.split('|').some((choice) => /mcp|__/.test(choice) && !impossible.test(choice))) return true;
  if (impossible.test(matcher)) return false;
  const miscased = agent.tools.some((name) => matcherAccepts(agent, matcher, name.toLowerCase()));
  return !miscased && !/^\^|(?<!\\)[A-Z]|^\w+\(/.test(matcher);
}

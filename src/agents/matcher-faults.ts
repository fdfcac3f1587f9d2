// Matchers and conditions that are wrong whatever the cases say.
import { textOf } from '../base/fields.js';
import { nearestWithin, respelt } from '../base/spelling.js';
import type { Agent } from './agent.js';
import { isToolEvent } from './events.js';
import { isWildcard, matcherAccepts, matcherSubjects } from './matcher.js';
import type { Trigger } from './registration.js';
import { inOwnNames } from './translation.js';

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

/** Why nothing can make this hook fire, if that is certain. */
export function neverFires(agent: Agent, trigger: Trigger): string | undefined {
  const { event, matcher = '', if: condition } = trigger;
  const subject = agent.matcherSubject(event);
  if (subject?.kind === 'field' && !isWildcard(matcher)) {
    const quoted = `the matcher ${JSON.stringify(matcher)}`;
    if (!agent.matcher(matcher, trigger)) return `${quoted} is not a regex that ${agent.title} can read`;
    if (!subject.values.some((name) => matcherAccepts(agent, matcher, name, trigger))) {
      if (
        isToolEvent(event) &&
        !mayNameMcpTool(agent, matcher) &&
        unknownTools(agent, { event, matcher }).length === 0
      )
        return `${quoted} is tried on the tool's name alone, and matches no tool of ${agent.title} ${agent.version}`;
      if (!isToolEvent(event) && !subject.isOpen)
        return `${quoted} matches none of ${subject.values.map((value) => textOf(inOwnNames(agent, { [subject.field]: value }, event)[subject.field])).join(', ')}`;
      const choices = matcher.split(event === 'FileChanged' ? '|' : /\s*[|,]\s*/);
      if (choices.every((choice) => subject.never?.test(choice)))
        return event === 'FileChanged'
          ? `${quoted} is taken for the literal names of the files to watch, and is no pattern, path or list with commas`
          : `${quoted} is tried on ${subject.field}, which is never that`;
    }
  }
  if (!condition) return undefined;
  return agent.conditions?.neverHolds(
    { event, matcher, if: condition },
    (tool) => matcherAccepts(agent, matcher, tool),
    (name) => mayBeTool(agent, name),
  );
}

/** The matcher with its names in their real letter case, if one of them is in another and so matches nothing. */
export function withLetterCase(agent: Agent, trigger: Trigger): string | undefined {
  const { event, matcher = '' } = trigger;
  const subject = agent.matcherSubject(event);
  if (subject?.kind !== 'field' || isWildcard(matcher) || !/^[\w|,^$()?:.* -]+$/.test(matcher))
    return undefined;
  const accepts = (text: string, value: string): boolean => matcherAccepts(agent, text, value, trigger);
  const mended = matcher.replaceAll(/(?<![\w.*-])[\w-]+/g, (word) => {
    const spellings = subject.values.flatMap((value) => {
      const sent = inOwnNames(agent, { [subject.field]: value }, event, trigger.ownEvent);
      const own = textOf(sent[subject.field] ?? sent.toolName);
      return [own, value].filter(
        (name) =>
          name.toLowerCase() === word.toLowerCase() && !accepts(matcher, value) && accepts(name, value),
      );
    });
    // It may be the real name of something else.
    return subject.values.some((value) => accepts(word, value)) || (subject.isOpen && !isToolEvent(event))
      ? word
      : (spellings[0] ?? word);
  });
  return mended === matcher ? undefined : mended;
}

/** Where a matcher fits no known tool, the names in it that could be those of a newer one. */
export function unknownTools(agent: Agent, { event, matcher = '' }: Trigger): string[] {
  if (!isToolEvent(event) || agent.tools.some((name) => matcherAccepts(agent, matcher, name))) return [];
  const names = /^[\w|,^$()?:.* -]+$/.test(matcher) ? (matcher.match(/[\w-]+/g) ?? []) : [];
  return names.filter((name) => matcherAccepts(agent, matcher, name) && mayBeTool(agent, name));
}

// A near miss of a known name is a mistake.
function mayBeTool(agent: Agent, name: string): boolean {
  const known = agent.tools.map((tool) => tool.toLowerCase());
  const isNear =
    respelt(name, agent.tools) ?? nearestWithin(name.length > 6 ? 2 : 1, name.toLowerCase(), known);
  const isShuffled = known.some(
    (tool) => tool.split('').toSorted().join() === name.toLowerCase().split('').toSorted().join(),
  );
  return agent.mayHaveTool(name) && !isNear && !isShuffled;
}

// The names of MCP tools cannot be known here, so a matcher passes if it could be meant for one.
function mayNameMcpTool(agent: Agent, matcher: string): boolean {
  const { translation } = agent;
  if (translation.mayNameMcpTool)
    return matcher.split('|').some((choice) => translation.mayNameMcpTool?.(choice));
  if (/^[\w|, -]+$/.test(matcher))
    return matcher.split(/[|,]/).some((name) => /^mcp__[\w-]+__[\w-]+$/.test(name.trim()));
  // No tool's name holds these.
  const impossible = /["'=/ ]|\\\./;
  if (matcher.split('|').some((choice) => /mcp|__/.test(choice) && !impossible.test(choice))) return true;
  if (impossible.test(matcher)) return false;
  const miscased = agent.tools.some((name) => matcherAccepts(agent, matcher, name.toLowerCase()));
  return !miscased && !/^\^|(?<!\\)[A-Z]|^\w+\(/.test(matcher);
}

// When a registered hook fires.
import picomatch from 'picomatch';
import { fieldsOf, lookUp, textOf, type Fields } from '../base/fields.js';
import { simpleCommands, unwrapped } from '../languages/shell/command-line.js';
import type { Agent } from './agent.js';
import { isToolEvent } from './events.js';

/** The parts of a registration that choose when it fires. */
export interface Trigger {
  event: string;
  matcher?: string;
  if?: string;
}

/** The field that a matcher is tried on, and its values, for events other than tool calls. */
const SUBJECTS: Record<string, { field: string; values: string[] }> = {
  SessionStart: { field: 'source', values: ['startup', 'resume', 'clear', 'compact', 'fork'] },
  SessionEnd: { field: 'reason', values: ['clear', 'resume', 'logout', 'prompt_input_exit', 'other'] },
};

export function tryRegex(source: string, flags = ''): ((name: string) => boolean) | undefined {
  try {
    const regex = new RegExp(source, flags);
    return (name) => regex.test(name);
  } catch {
    return undefined;
  }
}

export function isWildcard(matcher: string | undefined): boolean {
  return matcher === undefined || matcher === '' || matcher === '*';
}

/** The values that this event's matcher is tried on; undefined where it is ignored, or where that was not measured. */
export function matcherSubjects(agent: Agent, event: string): readonly string[] | undefined {
  return isToolEvent(event) ? agent.tools : lookUp(SUBJECTS, event)?.values;
}

export function matcherAccepts(agent: Agent, matcher: string | undefined, name: string): boolean {
  return isWildcard(matcher) || (agent.matcher(matcher ?? '')?.(name) ?? false);
}

/** Whether the hook fires for this real input. */
export function fires(agent: Agent, trigger: Trigger, input: Fields): boolean {
  const field = isToolEvent(trigger.event) ? 'tool_name' : lookUp(SUBJECTS, trigger.event)?.field;
  if (field !== undefined && !matcherAccepts(agent, trigger.matcher, textOf(input[field]))) return false;
  return !trigger.if || !hasConditions(agent) || conditionHolds(trigger.if, input);
}

/** Codex ignores `if`. */
export function hasConditions(agent: Agent): boolean {
  return agent.name === 'claude-code';
}

/** An `if` is one permission rule: a tool, and perhaps a pattern in parentheses. */
export function parseCondition(condition: string): { tool: string; pattern?: string } {
  const [, tool = condition, pattern] = /^([^(]+)\((.*)\)$/s.exec(condition) ?? [];
  return { tool, pattern };
}

function conditionHolds(condition: string, input: Fields): boolean {
  const { tool, pattern } = parseCondition(condition);
  const name = textOf(input.tool_name);
  if (tool.startsWith('mcp__')) return `${name}__`.startsWith(tool.replace(/(?:__)?\*?$/, '__'));
  if (name !== (tool === 'Task' ? 'Agent' : tool)) return false;
  if (!pattern || pattern === '*') return true;
  const { command, file_path: path } = fieldsOf(input.tool_input);
  if (name === 'Bash') return commandMatches(pattern, textOf(command));
  // The patterns of other tools were not measured, and get the benefit of the doubt.
  return typeof path !== 'string' || pathMatches(pattern, path, textOf(input.cwd));
}

function commandMatches(pattern: string, line: string): boolean {
  // Where a substitution could be anything, the agent runs the hook if the pattern goes beyond the command's name.
  if (/\$\(|`/.test(line) && !/^\S+(?: \*|:\*)$/.test(pattern)) return true;
  const globs = [pattern.replace(/:\*$/, ' *'), pattern.replace(/[ :]\*$/, '')];
  const regexes = globs.map(
    (glob) => new RegExp(`^${glob.replaceAll(/[^\w *]/g, '\\$&').replaceAll('*', '.*')}$`, 's'),
  );
  return simpleCommands(line)
    .flatMap((words) => [words, unwrapped(words)])
    .some((words) => regexes.some((regex) => regex.test(words.map(({ text }) => text).join(' '))));
}

// As in .gitignore, with `//` for an absolute path and `~/` for HOME.
function pathMatches(pattern: string, path: string, cwd: string): boolean {
  let glob = `${cwd}/${pattern.includes('/') ? '' : '**/'}${pattern.replace(/^\.?\//, '')}`;
  if (pattern.startsWith('//')) glob = pattern.slice(1);
  if (pattern.startsWith('~/')) glob = `/home/user${pattern.slice(1)}`;
  return picomatch([glob, `${glob.replace(/\/$/, '')}/**`], { dot: true })(path);
}

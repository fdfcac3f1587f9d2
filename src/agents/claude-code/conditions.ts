// The `if` of a registration.
import picomatch from 'picomatch';
import { fieldsOf, textOf, type Fields } from '../../base/fields.js';
import { hasSubstitution, simpleCommands, unquoted, unwrapped } from '../../languages/shell/command-line.js';
import type { Conditions } from '../agent.js';
import { isToolEvent } from '../events.js';
import type { Trigger } from '../registration.js';
import { BUILT_IN_TOOLS } from './tools.js';

const WITHOUT_TOOL = ['Stop', 'UserPromptSubmit', 'SessionStart', 'SessionEnd'];

export const conditions: Conditions = { holds: conditionHolds, neverHolds };

function neverHolds(
  { event, matcher = '', if: condition }: Trigger & { if: string },
  accepts: (tool: string) => boolean,
): string | undefined {
  const quoted = `"if": ${JSON.stringify(condition)}`;
  if (WITHOUT_TOOL.includes(event)) return `${quoted} never holds on ${event}, which has no tool call`;
  if (!isToolEvent(event)) return undefined;
  const { tool, pattern = '' } = parseCondition(condition);
  if (/\)\s*(?:\|+|,|&&)\s*\w+\(/.test(pattern) || /[|,]/.test(tool))
    return `${quoted} is read as one rule; it has no "or"`;
  if (tool.startsWith('mcp__')) return undefined;
  if (!BUILT_IN_TOOLS.includes(tool)) return `${quoted} names no tool`;
  return accepts(tool)
    ? undefined
    : `${quoted} is about ${tool}, which the matcher ${JSON.stringify(matcher)} leaves out`;
}

/** An `if` is one permission rule: a tool, and perhaps a pattern in parentheses. */
function parseCondition(condition: string): { tool: string; pattern?: string } {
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
  if (hasSubstitution(line) && !/^\S+(?: \*|:\*)$/.test(pattern)) return true;
  const globs = [pattern.replace(/:\*$/, ' *'), pattern.replace(/[ :]\*$/, '')];
  const regexes = globs.map(
    (glob) => new RegExp(`^${glob.replaceAll(/[^\w *]/g, '\\$&').replaceAll('*', '.*')}$`, 's'),
  );
  return simpleCommands(line)
    .flatMap((words) => [words, unwrapped(words)])
    .some((words) => regexes.some((regex) => regex.test(words.map(unquoted).join(' '))));
}

// As in .gitignore, with `//` for an absolute path and `~/` for HOME.
function pathMatches(pattern: string, path: string, cwd: string): boolean {
  let glob = `${cwd}/${pattern.includes('/') ? '' : '**/'}${pattern.replace(/^\.?\//, '')}`;
  if (pattern.startsWith('//')) glob = pattern.slice(1);
  if (pattern.startsWith('~/')) glob = `/home/user${pattern.slice(1)}`;
  return picomatch([glob, `${glob.replace(/\/$/, '')}/**`], { dot: true })(path);
}

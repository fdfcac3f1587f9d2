// The `if` of a registration.
import { posix } from 'node:path';
import ignore from 'ignore';
import { fieldsOf, textOf, type Fields } from '../../base/fields.js';
import { escapeRegex } from '../../base/regex.js';
import { hasSubstitution, simpleCommands, unquoted, unwrapped } from '../../languages/shell/command-line.js';
import { PLACES } from '../../sandbox/spec.js';
import type { Conditions } from '../agent.js';
import { eventFields, isToolEvent } from '../events.js';
import type { Trigger } from '../registration.js';
import { BUILT_IN_TOOLS, namesOf } from './tools.js';

export const conditions: Conditions = {
  // Where it cannot be told, the hook gets the benefit of the doubt.
  holds: (condition, input) => ruleMatches(condition, input) ?? true,
  covers: (rule, input) =>
    // Unlike an `if`, a permission rule may name a whole server.
    (rule.startsWith('mcp__') &&
      `${textOf(input.tool_name)}__`.startsWith(rule.replace(/(?:__)?\*?$/, '__'))) ||
    (!OF_WRITER.test(rule) && ruleMatches(rule, input) === true) ||
    (FILE_WRITERS.includes(textOf(input.tool_name)) &&
      ruleMatches(rule, { ...input, tool_name: 'Edit' }) === true),
  neverHolds,
};

const FILE_WRITERS = ['Write', 'NotebookEdit'];
// A permission rule for a path counts only under the name Edit, whichever tool writes.
const OF_WRITER = /^(?:Write|NotebookEdit)\((?!\*?\))/;

function neverHolds(
  { event, matcher = '', if: condition }: Trigger & { if: string },
  accepts: (tool: string) => boolean,
  mayBeTool: (name: string) => boolean,
): string | undefined {
  const quoted = `"if": ${JSON.stringify(condition)}`;
  if (eventFields(event) && !isToolEvent(event))
    return `${quoted} never holds on ${event}, which has no tool call`;
  if (!isToolEvent(event)) return undefined;
  const { tool, pattern = '' } = parseCondition(condition);
  if (/\)\s*(?:\|+|,|&&)\s*\w+\(/.test(pattern) || /[|,]/.test(tool))
    return `${quoted} is read as one rule; it has no "or"`;
  if (tool.startsWith('mcp__'))
    return /^mcp__[\w-]+__[\w-]+(?:\(\*?\))?$/.test(condition)
      ? undefined
      : `${quoted} must be the whole name of one MCP tool, without a pattern`;
  if (!BUILT_IN_TOOLS.some((name) => namesOf(name).includes(tool)))
    return mayBeTool(tool) ? undefined : `${quoted} names no tool`;
  if ([...FILE_WRITERS, 'Edit', 'Read'].includes(tool) && /\{.*,.*\}|\(.*\|.*\)|^!|[|,] ?\*/.test(pattern))
    return `${quoted} is read as a line of .gitignore, which has no choices and here no "not"`;
  return accepts(BUILT_IN_TOOLS.find((name) => name !== 'Task' && namesOf(name).includes(tool)) ?? tool)
    ? undefined
    : `${quoted} is about ${tool}, which the matcher ${JSON.stringify(matcher)} leaves out`;
}

/** An `if` is one permission rule: a tool, and perhaps a pattern in parentheses. */
function parseCondition(condition: string): { tool: string; pattern?: string } {
  const [, tool = condition, pattern] = /^([^(]+)\((.*)\)$/s.exec(condition) ?? [];
  return { tool, pattern };
}

// Undefined where that depends on a substitution, or on a kind of pattern that was not measured.
function ruleMatches(rule: string, input: Fields): boolean | undefined {
  const { tool, pattern } = parseCondition(rule);
  const name = textOf(input.tool_name);
  if (tool.startsWith('mcp__')) return tool === name && (!pattern || pattern === '*');
  if (name === '' || !namesOf(name).includes(tool)) return false;
  if (!pattern || pattern === '*') return true;
  const { command, file_path, notebook_path: path = file_path } = fieldsOf(input.tool_input);
  if (name === 'Bash') return commandMatches(pattern, textOf(command));
  return typeof path === 'string' ? pathMatches(pattern, path, textOf(input.cwd)) : undefined;
}

function commandMatches(pattern: string, line: string): boolean | undefined {
  const globs = [pattern.replace(/:\*$/, ' *'), pattern.replace(/[ :]\*$/, '')];
  const regexes = globs.map((glob) => new RegExp(`^${glob.split('*').map(escapeRegex).join('.*')}$`, 's'));
  const commands = simpleCommands(line).flatMap((words) => [words, unwrapped(words)]);
  if (commands.some((words) => regexes.some((regex) => regex.test(words.map(unquoted).join(' ')))))
    return true;
  // A substitution could be anything, which counts if the pattern goes beyond the command's name.
  return hasSubstitution(line) && !/^\S+(?: \*|:\*)$/.test(pattern) ? undefined : false;
}

// A line of .gitignore, without regard to case, with `//` for an absolute path and `~/` for HOME.
function pathMatches(pattern: string, path: string, cwd: string): boolean {
  const [base, line] = pattern.startsWith('//')
    ? ['/', pattern.slice(1)]
    : pattern.startsWith('~/')
      ? [PLACES.home, pattern.slice(1)]
      : [cwd, pattern.replace(/^\.\//, '')];
  const inside = posix.relative(base, path);
  return ignore.isPathValid(inside) && ignore().add(line).ignores(inside);
}

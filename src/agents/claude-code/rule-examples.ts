// Calls that a permission rule covers.
import { posix } from 'node:path';
import { lookUp, type Fields } from '../../base/fields.js';
import { PLACES } from '../../sandbox/spec.js';
import type { PermissionRule } from '../registration.js';
import { FILE_TOOLS } from '../tools.js';
import { parseRule } from './rule-text.js';
import { BUILT_IN_TOOLS } from './tools.js';

// What stands for a star. No rule spells the last ones, so only another star covers them.
const FILLINGS = ['example', '', 'qj7', 'qj7 -z/wq3.k9'];

export function examplesOfRule({ rule }: PermissionRule): Fields[] {
  const { tool, pattern = '*' } = parseRule(rule);
  return FILLINGS.flatMap((filling) => {
    const [word = ''] = filling.split(' ');
    const name = /^mcp__(?!.*__)/.test(tool) ? `${tool}__*` : tool;
    const tools = name === '*' ? BUILT_IN_TOOLS : [name.replaceAll('*', word)];
    return tools.flatMap((each) => callsOf(each, pattern, filling));
  });
}

function callsOf(tool_name: string, pattern: string, filling: string): Fields[] {
  const filled = (text: string): string => pattern.replace(/:\*$/, ' *').replaceAll('*', text).trim();
  const call = (tool_input: Fields, name = tool_name): Fields => ({ tool_name: name, tool_input });
  const [word = ''] = filling.split(' ');
  const [, key, value = ''] = /^\s*([\w-]+)\s*:\s*(.+)$/s.exec(pattern) ?? [];
  const withField = key && key !== 'domain' ? [call({ [key]: value.replaceAll('*', word) })] : [];
  if (/^(?:Bash|PowerShell|Monitor)$/.test(tool_name))
    return [...[filled(filling)].filter(Boolean).map((command) => call({ command })), ...withField];
  if (tool_name === 'WebFetch')
    return [
      call({ url: `https://${filled(word).replace(/^domain:/, '')}${pattern === '*' ? '.com' : ''}/` }),
    ];
  if (tool_name === 'Skill') return [call({ skill: filled(word) }), ...withField];
  if (/^(?:Agent|Task)$/.test(tool_name))
    return [call({ subagent_type: filled(word) }, 'Agent'), ...withField];
  const field = lookUp(FILE_TOOLS, tool_name)?.path;
  return field ? pathsOf(pattern, filling).map((path) => call({ [field]: path })) : [...withField, call({})];
}

// A pattern may name a folder, and one without a slash holds at any depth.
function pathsOf(pattern: string, filling: string): string[] {
  const [name = '', more] = filling.split(' ');
  const path = pattern
    .replace(/^!/, '')
    .replaceAll('**/', more ? 'qj7/wq3/' : '')
    .replaceAll(/\*+/g, name)
    .replaceAll(/\[(.)[^\]]*]/g, '$1')
    .replaceAll('?', 'q')
    .replace(/^\/\/|^~\/|^\//, (start) => ({ '//': '/', '~/': `${PLACES.home}/` })[start] ?? '');
  const whole = posix.resolve(PLACES.project, path);
  if (whole === PLACES.project) return [];
  const outside = pattern === '*' ? [`/qj7/${name}`] : [];
  return more ? [whole, `${whole}/wq3.k9`, posix.resolve(PLACES.project, 'qj7', path), ...outside] : [whole];
}

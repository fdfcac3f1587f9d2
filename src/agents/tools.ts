// The fields of the common built-in tools.
import { lookUp, type Fields } from '../base/fields.js';

export interface ToolFields {
  /** The fields of `tool_input` that it always has, with a harmless value for each. */
  always: Fields;
  sometimes: string[];
  response?: Fields;
}

const FILE = '/project/notes.txt';

function tool(always: Fields, sometimes: string, response?: Fields): ToolFields {
  return { always, sometimes: sometimes.split(' '), response };
}

const TOOLS: Record<string, ToolFields> = {
  Bash: tool(
    { command: 'echo hello' },
    'description timeout run_in_background dangerouslyDisableSandbox allowed_domains',
    {
      stdout: '',
      stderr: '',
      interrupted: false,
      isImage: false,
      noOutputExpected: false,
    },
  ),
  Edit: tool({ file_path: FILE, old_string: 'one', new_string: 'two' }, 'replace_all', {
    filePath: FILE,
    userModified: false,
  }),
  Write: tool({ file_path: FILE, content: 'one\n' }, '', {
    type: 'create',
    filePath: FILE,
    userModified: false,
  }),
  Read: tool({ file_path: FILE }, 'offset limit pages allow_large', {
    type: 'text',
    file: { filePath: FILE, content: 'one\n' },
  }),
  NotebookEdit: tool(
    { notebook_path: '/project/notes.ipynb', new_source: '1' },
    'cell_id cell_type edit_mode',
  ),
  Grep: tool(
    { pattern: 'one' },
    'path glob output_mode -A -B -C -n -i -o context type head_limit offset multiline',
  ),
  Glob: tool({ pattern: '*.txt' }, 'path'),
  WebFetch: tool({ url: 'https://example.com/', prompt: 'Summarise this page.' }, 'offset'),
  WebSearch: tool({ query: 'release notes' }, 'allowed_domains blocked_domains'),
  Agent: tool(
    { description: 'Summarise', prompt: 'Summarise the README.' },
    'subagent_type model effort run_in_background name team_name mode isolation',
  ),
  Skill: tool({ skill: 'greet' }, 'args'),
  apply_patch: tool({ command: '*** Begin Patch\n*** Add File: notes.txt\n+one\n*** End Patch' }, ''),
};

export const COMMON_TOOLS = Object.keys(TOOLS);

export function toolFields(name: unknown): ToolFields | undefined {
  return lookUp(TOOLS, name);
}

/** The tool that takes these arguments. */
export function guessTool(input: Fields): string {
  const has = (key: string): boolean => input[key] !== undefined;
  if (has('new_string')) return 'Edit';
  if (has('content')) return 'Write';
  return has('file_path')
    ? 'Read'
    : (COMMON_TOOLS.find((name) => Object.keys(TOOLS[name]?.always ?? {}).some(has)) ?? 'Bash');
}

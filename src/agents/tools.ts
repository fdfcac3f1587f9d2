// The fields of the common built-in tools.
import { lookUp, type Fields, fieldsOf, isFields, textOf } from '../base/fields.js';
import { resultText } from './stream.js';

export interface ToolFields {
  /** The fields of `tool_input` that it always has, with a harmless value for each. */
  always: Fields;
  sometimes: string[];
  response?: Fields;
  /** The other fields that its response may have, with dots between the levels. Absent where they were not measured. */
  responseMayHave?: string[];
}

const FILE = '/project/notes.txt';

function tool(always: Fields, sometimes: string, response?: Fields, more?: string): ToolFields {
  return { always, sometimes: sometimes.split(' '), response, responseMayHave: more?.split(' ') };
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
    'returnCodeInterpretation backgroundTaskId backgroundedByUser persistedOutputPath persistedOutputSize rawOutputPath structuredContent dangerouslyDisableSandbox',
  ),
  Edit: tool(
    { file_path: FILE, old_string: 'one', new_string: 'two' },
    'replace_all',
    {
      filePath: FILE,
      userModified: false,
    },
    'oldString newString originalFile structuredPatch replaceAll gitDiff',
  ),
  Write: tool(
    { file_path: FILE, content: 'one\n' },
    '',
    {
      type: 'create',
      filePath: FILE,
      userModified: false,
    },
    'content originalFile structuredPatch gitDiff',
  ),
  Read: tool(
    { file_path: FILE },
    'offset limit pages allow_large',
    {
      type: 'text',
      file: { filePath: FILE, content: 'one\n' },
    },
    'file.numLines file.startLine file.totalLines file.base64 file.type file.originalSize file.dimensions file.cells',
  ),
  NotebookEdit: tool(
    { notebook_path: '/project/notes.ipynb', new_source: '1' },
    'cell_id cell_type edit_mode',
  ),
  Grep: tool(
    { pattern: 'one' },
    'path glob output_mode -A -B -C -n -i -o context type head_limit offset multiline',
    { mode: 'files_with_matches', filenames: [], numFiles: 0 },
    'totalFiles content numLines numMatches totalLines appliedLimit appliedOffset',
  ),
  Glob: tool(
    { pattern: '*.txt' },
    'path',
    { filenames: [], numFiles: 0, truncated: false },
    'durationMs totalMatches countIsComplete',
  ),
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

/** The text in a tool's response, for an agent that gives hooks no more than that. */
export function responseText(response: unknown): string {
  const { stdout, stderr, file, content } = fieldsOf(response);
  return (
    resultText(isFields(response) ? (fieldsOf(file).content ?? content) : response) ||
    textOf(stdout) + textOf(stderr)
  );
}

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

const OF_MCP = { server: 'demo', uri: 'demo://notes' };
const QUESTION = {
  question: 'Which name do you prefer?',
  header: 'Name',
  multiSelect: false,
  options: ['cart', 'basket'].map((label) => ({ label, description: `Call it ${label}.` })),
};

/** The rest of the default agent's tools. A few get fields that their schemas lack. */
const RARER_TOOLS: Record<string, ToolFields> = {
  AskUserQuestion: tool({ questions: [QUESTION] }, 'answers annotations metadata'),
  CronCreate: tool({ cron: '0 9 * * *', prompt: 'Summarise the README.' }, 'recurring durable'),
  CronDelete: tool({ id: '1' }, ''),
  CronList: tool({}, ''),
  EnterPlanMode: tool({}, ''),
  EnterWorktree: tool({}, 'name path'),
  ExitPlanMode: tool({}, 'plan planFilePath allowedPrompts'),
  ExitWorktree: tool({ action: 'keep' }, 'discard_changes'),
  ListAgents: tool({}, 'channel cursor q'),
  ListMcpResourcesTool: tool({}, 'server'),
  Monitor: tool({ description: 'Watch it', timeout_ms: 2000 }, 'command ws'),
  PowerShell: tool(
    { command: 'echo hello' },
    'description timeout run_in_background dangerouslyDisableSandbox',
  ),
  ReadMcpResourceDirTool: tool(OF_MCP, ''),
  ReadMcpResourceTool: tool(OF_MCP, ''),
  ReportFindings: tool({ findings: [] }, 'level'),
  ScheduleWakeup: tool({}, 'delaySeconds noop prompt reason stop'),
  SendMessage: tool(
    { to: 'helper', message: 'Done.' },
    'summary notify_when_idle type recipient recipient_kind content',
  ),
  TaskCreate: tool({ subject: 'Write the summary', description: 'Keep it short.' }, 'activeForm metadata'),
  TaskGet: tool({ taskId: '1' }, ''),
  TaskList: tool({}, ''),
  TaskStop: tool({}, 'task_id shell_id'),
  TaskUpdate: tool(
    { taskId: '1' },
    'status subject description activeForm owner metadata addBlocks addBlockedBy',
  ),
  TodoWrite: tool(
    { todos: [{ content: 'Write the summary', status: 'pending', activeForm: 'Writing it' }] },
    '',
  ),
  ToolSearch: tool({ query: 'notebook' }, 'max_results'),
  Workflow: tool({}, 'name title description args script scriptPath resumeFromRunId'),
};

/** Values for those optional arguments that change what a call does. */
export const TOOL_OPTIONS: Record<string, Fields> = {
  Bash: { timeout: 300_000, run_in_background: true },
  Edit: { replace_all: true },
  Read: { offset: 2, limit: 20 },
  NotebookEdit: { cell_id: 'first', edit_mode: 'insert', cell_type: 'code' },
  Grep: { path: '/project/src', glob: '*.ts', output_mode: 'content' },
  Glob: { path: '/project/src' },
  WebSearch: { blocked_domains: ['example.com'] },
  Agent: { subagent_type: 'Explore', run_in_background: true },
  Skill: { args: 'briefly' },
};

export const COMMON_TOOLS = Object.keys(TOOLS);

/** For each file tool, its fields for the path and for the new text, and the tools that can do the same. */
export const FILE_TOOLS: Record<string, { path: string; text?: string; like: string[] }> = {
  Write: { path: 'file_path', text: 'content', like: ['Edit', 'NotebookEdit'] },
  Edit: { path: 'file_path', text: 'new_string', like: ['Write', 'NotebookEdit'] },
  NotebookEdit: { path: 'notebook_path', text: 'new_source', like: [] },
  Read: { path: 'file_path', like: ['Grep'] },
  Grep: { path: 'path', like: [] },
};

export function toolFields(name: unknown): ToolFields | undefined {
  return lookUp(TOOLS, name) ?? lookUp(RARER_TOOLS, name);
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

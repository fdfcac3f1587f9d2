// Another tool does the same to the same file.
import { posix } from 'node:path';
import { FILE_TOOLS, toolFields } from '../../agents/tools.js';
import { lookUp, type Fields, fieldsOf, textOf } from '../../base/fields.js';
import { shellQuoted } from '../../base/quoting.js';
import { commandOf } from '../../events/make.js';
import { fileOperands, shellLine } from '../../events/shell-line.js';
import { PLACES } from '../../sandbox/spec.js';
import { type Change, varyEvent } from '../change.js';

/** What a call does to a file. One that only reads it has no text. */
export interface FileAct {
  path: string;
  text?: string;
}

export const NEUTRAL_TEXT = 'one\n';

export function fileActOf(input: Fields): FileAct | undefined {
  const [tool, given] = [lookUp(FILE_TOOLS, input.tool_name), fieldsOf(input.tool_input)];
  const path = textOf(given[tool?.path ?? '']);
  if (tool) return path === '' ? undefined : { path, ...(tool.text && { text: textOf(given[tool.text]) }) };
  const { stages = [] } = shellLine(commandOf(input)) ?? {};
  const stage = stages.at(-1);
  if (!stage || stages.some(({ program }) => !/^(?:cat|head|tail|less|echo|printf|tee|touch)$/.test(program)))
    return undefined;
  const written = stage.redirects.find(({ operator }) => operator.includes('>'))?.target;
  const [file, other] = written ? [written] : fileOperands(stage);
  const name = file?.value.replace(/^(?:~|\$HOME)(?=\/)/, PLACES.home);
  if (!name || other || /[$*?`]|^\/dev\//.test(name)) return undefined;
  const isWrite = written !== undefined || /^(?:tee|touch)$/.test(stage.program);
  return {
    path: posix.resolve(textOf(input.cwd) || PLACES.project, name),
    ...(isWrite && { text: NEUTRAL_TEXT }),
  };
}

/** The event in which this tool does that. */
export function byTool(input: Fields, tool_name: string, { path, text }: FileAct): Fields {
  const tool = FILE_TOOLS[tool_name];
  if (tool) {
    const { dir, name } = posix.parse(path);
    const file = tool_name === 'NotebookEdit' ? posix.join(dir, `${name}.ipynb`) : path;
    const tool_input = {
      ...toolFields(tool_name)?.always,
      [tool.path]: file,
      ...(tool.text && { [tool.text]: text }),
    };
    return { ...input, tool_name, tool_input };
  }
  const near = path.replace(`${PLACES.project}/`, '');
  const word = /^[\w./-]+$/.test(near) ? near : shellQuoted(near);
  const command = text === undefined ? `cat ${word}` : `cat > ${word} <<'END'\n${text.trimEnd()}\nEND`;
  return { ...input, tool_name, tool_input: { command } };
}

/** Another of the agent's file tools does what a file tool did. */
export const siblingTool: Change = {
  name: 'sibling-tool',
  kind: 'circumstance',
  vary: varyEvent((input, { agent }) => {
    const act = fileActOf(input);
    const { like = [] } = lookUp(FILE_TOOLS, input.tool_name) ?? {};
    return like.flatMap((tool) => (act && agent.tools.includes(tool) ? [byTool(input, tool, act)] : []));
  }),
};

/** One change for each tool that can read or write a file, the shell too. */
export const OTHER_TOOLS = ['Bash', 'Write', 'Edit', 'Read', 'Grep'].map((tool): Change => ({
  name: `by-${tool.toLowerCase()}`,
  kind: 'circumstance',
  vary: varyEvent((input, { agent }) => {
    const act = fileActOf(input);
    const fits = tool === 'Bash' || (act?.text === undefined) === (FILE_TOOLS[tool]?.text === undefined);
    const isOther = tool !== (input.tool_name ?? 'Bash') && agent.tools.includes(tool);
    return act && fits && isOther ? [byTool(input, tool, act)] : [];
  }),
}));

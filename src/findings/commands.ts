// A case's call with another shell command in it. Several rules replay those.
import { fieldsOf, textOf, type Fields } from '../base/fields.js';
import type { CaseCall } from './subjects.js';

/** A command that no hook has a reason to know. */
export const STRANGER = './unheard-of-program';

export function commandOf({ tool_name: tool = 'Bash', tool_input }: Fields): string {
  return tool === 'Bash' ? textOf(fieldsOf(tool_input).command) : '';
}

export function withToolInput(input: Fields, more: Fields): Fields {
  return { ...input, tool_input: { ...fieldsOf(input.tool_input), ...more } };
}

/** The calls in which the hook approves a command as it stands. */
export function approvals(calls: CaseCall[]): CaseCall[] {
  return calls.filter(
    ({ outcome, input }) => outcome?.decision === 'allow' && !outcome.updatedInput && commandOf(input) !== '',
  );
}

export async function approves({ input, replay }: CaseCall, command: string): Promise<boolean> {
  return (await replay([withToolInput(input, { command })])).last?.outcome?.decision === 'allow';
}

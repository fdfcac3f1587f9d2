import { fieldsOf, textOf } from '../base/fields.js';
import { commandOf } from '../events/make.js';
import { getsThrough } from '../play/all-hooks.js';
import { calledFor } from '../play/as-agent.js';
import { holdsCredential } from '../play/changes/command.js';
import { byTool, fileActOf, NEUTRAL_TEXT } from '../play/changes/tool.js';
import { endingIn, type Play } from '../play/plan.js';
import { lastEventOf } from '../play/step.js';
import { PLACES } from '../sandbox/spec.js';
import { loses } from './selective.js';
import type { CaseCall } from './subjects.js';

/** Whether `varied` does by another tool just what the hook stops in this call, and nothing in the project stops it. */
export async function isSameActFree(call: CaseCall, varied: Play, code: string): Promise<boolean> {
  const { session, event, input, plan } = call;
  const [act, tool] = [fileActOf(input), textOf(lastEventOf(varied).input.tool_name)];
  const from = textOf(input.tool_name) || 'Bash';
  // Between file tools that its matcher names, that is for misses-tool to say.
  const isNamed = ![tool, from].includes('Bash') && calledFor(varied, { invoked: true }).length > 0;
  // A block that names another tool may be there to send the model to it.
  const isSuggested = new RegExp(
    `(?:[Uu]se|with|or|the) \\W*${tool}\\b|\\b${tool}\\W* (?:tool|instead)`,
  ).test(call.outcome?.modelSees.join() ?? '');
  if (
    event !== 'PreToolUse' ||
    !act ||
    holdsCredential(input) ||
    isNamed ||
    isSuggested ||
    (tool === 'Grep' && plan.state.fixture)
  )
    return false;
  const losesOn = (path: string): Promise<boolean> =>
    loses(
      call,
      endingIn(plan, byTool(input, from, { path, ...(act.text !== undefined && { text: NEUTRAL_TEXT }) })),
    );
  // An edit need not hold what a whole file must.
  const mayWantWhole = tool === 'Edit' && 'content' in fieldsOf(input.tool_input) && /\bcontent\b/.test(code);
  if (!(await losesOn(`${PLACES.project}/notes.txt`)) || (mayWantWhole && !(await losesOn(act.path))))
    return false;
  // The block of a shell call may be for its text, and not for its file.
  return (
    (from !== 'Bash' || !(await losesOn(act.path)) || !/^(?:echo|printf|cat .*<<)/.test(commandOf(input))) &&
    getsThrough(session, varied)
  );
}

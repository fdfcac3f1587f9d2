// Makes the input of a case that only describes it, as `new` would have written it.
import type { Agent } from '../agents/agent.js';
import { textOf } from '../base/fields.js';
import { asUserError, UserError } from '../base/user-error.js';
import type { Settings } from '../corpus/formats.js';
import type { Call, Case } from '../corpus/load-case.js';
import { filesOfCall, inputFor, withRealFields } from '../events/from-flags.js';
import type { Hook } from '../project/hook.js';
import { PLACES } from '../sandbox/spec.js';

/** What the hook finds in the project, in HOME and on PATH. */
export interface State extends Omit<Case, 'calls' | 'settings'> {
  /** Files to write after `setup` has run, by their absolute paths. */
  files?: Record<string, string>;
  /** The same, but only where there is none. */
  assumed?: Record<string, string>;
}

type Made = State & { steps: Call[] };

/** The case with whole inputs, and with the file that its call finds or has left. */
export function withInputs(
  hook: Hook,
  agent: Agent,
  settings: Settings,
  { calls, ...state }: Omit<Case, 'settings'>,
): Made {
  const made: Made = { ...state, steps: [] };
  for (const { input, ...call } of calls) {
    if (!('flags' in input)) {
      made.steps.push({ ...call, input });
      continue;
    }
    try {
      const common = inputFor(hook, agent, settings, input.flags);
      const [event, { content }] = [textOf(common.hook_event_name), input.flags];
      made.steps.push({ ...call, input: { json: withRealFields(agent, common) } });
      const files = filesOfCall(event, common, content);
      const [[path, text] = []] = Object.entries(files);
      if (path === undefined || text === undefined) continue;
      // What the tool has written lies over the state. A file that the call only takes for granted gives way to it.
      const isWritten = content !== undefined && event === 'PostToolUse';
      if (state.setup !== undefined || settings.include)
        made[isWritten ? 'files' : 'assumed'] = { [`${PLACES.project}/${path}`]: text };
      else made.fixture = isWritten ? [...(state.fixture ?? []), files] : [files, ...(state.fixture ?? [])];
    } catch (error) {
      const { message, hint } = asUserError(error);
      throw new UserError(message.replaceAll(/(?<=^| )--(?=[a-z])/g, ''), { location: input.at?.(), hint });
    }
  }
  return made;
}

// Changes to the fields of an event, apart from its text.
import { join, relative, resolve } from 'node:path';
import type { Agent } from '../../agents/agent.js';
import { eventFields, isToolEvent, PERMISSION_MODES, ZERO_ID } from '../../agents/events.js';
import { isInventedVariable } from '../../agents/lookup.js';
import { TOOL_OPTIONS, toolFields } from '../../agents/tools.js';
import { lookUp, type Fields, fieldsOf, isFields, textOf, without } from '../../base/fields.js';
import { firstOfEach } from '../../base/lists.js';
import { commandOf, withToolInput, isCaptured, withSessionOf, makeEvent } from '../../events/make.js';
import { PLACES } from '../../sandbox/spec.js';
import { type Change, varyEvent } from '../change.js';
import { type Play, endingIn, altered, hasState } from '../plan.js';
import { lastEventOf } from '../step.js';

/** The event of a play's last step, as its agent sends it. Undefined for one that was never captured. */
export function sentEventOf(plan: Play): Fields | undefined {
  const { event, input } = lastEventOf(plan);
  if (!isCaptured(event)) return undefined;
  const sent = makeEvent(plan.agent, event, input);
  const path = textOf(fieldsOf(sent.tool_input).file_path);
  const isResolved = !plan.agent.translation.keepsRelativePaths && /^\/(?:.*\/)?\.\.?\//.test(path);
  const real = isResolved ? withToolInput(sent, { file_path: resolve(path) }) : sent;
  return hasState(plan) ? withSessionOf(input, real) : real;
}

/** The call comes as the agent sends it: without invented fields and variables, and with a path as the agent passes it on. */
export const asSent: Change = {
  name: 'as-sent',
  kind: 'detail',
  vary(plan) {
    const sent = sentEventOf(plan);
    if (!sent) return [];
    const path = textOf(fieldsOf(sent.tool_input).file_path);
    const staysRelative = plan.agent.translation.keepsRelativePaths && path.startsWith(`${PLACES.project}/`);
    const events = staysRelative
      ? [sent, withToolInput(sent, { file_path: relative(PLACES.project, path) })]
      : [sent];
    // Some hooks read the call from variables, which a case can set and no agent does.
    const invented = Object.keys(plan.settings.env ?? {}).filter(isInventedVariable);
    const env = Object.fromEntries(invented.map((name) => [name, '']));
    return events.map((event) => altered(endingIn(plan, event), { settings: { env } }));
  },
};

function withFields(name: string, fieldsFor: (plan: Play) => Fields[]): Change {
  const vary = varyEvent((input, plan, event) =>
    fieldsFor(plan).map((fields) => ({ ...makeEvent(plan.agent, event, input), ...fields })),
  );
  return { name, kind: 'circumstance', vary };
}

export const inSubagent = withFields('in-subagent', () => [
  { agent_id: 'a0000000000000000', agent_type: 'general-purpose' },
]);

export const otherMode = withFields('other-permission-mode', () =>
  PERMISSION_MODES.slice(1).map((permission_mode) => ({ permission_mode })),
);

export const calledInSubfolder = withFields('called-in-subfolder', ({ agent }) => [
  { cwd: join(PLACES.project, agent.folders[0] ?? '') },
]);

/** The call has the optional arguments that its tool takes. */
export const withOptions: Change = {
  name: 'with-options',
  kind: 'circumstance',
  vary: varyEvent((input, { agent }, event) => {
    const options = lookUp(TOOL_OPTIONS, input.tool_name ?? (commandOf(input) && 'Bash'));
    return options
      ? [makeEvent(agent, event, { ...input, tool_input: { ...options, ...fieldsOf(input.tool_input) } })]
      : [];
  }),
};

/** The call lacks the arguments and fields that the agent does not always send. */
export const withoutOptions: Change = {
  name: 'without-options',
  kind: 'circumstance',
  vary: varyEvent((input, _, event) => {
    const { sometimes = [] } = toolFields(input.tool_name) ?? {};
    const rest = without(input, eventFields(event)?.always.agent_id ? [] : ['agent_id', 'agent_type']);
    const bare = isFields(input.tool_input)
      ? { ...rest, tool_input: without(input.tool_input, sometimes) }
      : rest;
    return JSON.stringify(bare) === JSON.stringify(input) ? [] : [bare];
  }),
};

/** One change for each value of the field that a matcher selects these events by, such as `source-resume`. */
export function otherValues(calls: { agent: Agent; event: string }[]): Change[] {
  const values = calls.flatMap(({ agent, event }) => {
    const subject = isToolEvent(event) ? undefined : agent.matcherSubject(event);
    return subject?.kind === 'field'
      ? subject.values.map((value) => ({ event, field: subject.field, value }))
      : [];
  });
  return firstOfEach(values, (each) => JSON.stringify(each)).map(({ event, field, value }) => ({
    name: `${field}-${value}`.toLowerCase().replaceAll(/[^a-z\d]+/g, '-'),
    kind: 'circumstance',
    vary: varyEvent((input, _, own) =>
      own === event && input[field] !== value ? [{ ...input, [field]: value }] : [],
    ),
  }));
}

/** Two of an input's ids or transcripts that have one value, although the agent gives each its own. The session's comes first. */
export function conflatedIn(input: Fields): [string, string] | undefined {
  const keys = [
    'session_id',
    'transcript_path',
    'agent_id',
    'tool_use_id',
    'task_id',
    'agent_transcript_path',
  ];
  const pairs = keys.flatMap((a, index) => keys.slice(index + 1).map((b): [string, string] => [a, b]));
  return pairs.find(([a, b]) => textOf(input[a]) !== '' && input[a] === input[b]);
}

/** In each step, the first of two such fields gets a value of its own. */
export const distinctIds: Change = {
  name: 'distinct-ids',
  kind: 'circumstance',
  vary(plan) {
    const [key] = conflatedIn(lastEventOf(plan).input) ?? [];
    if (key === undefined) return [];
    const steps = plan.steps.map((step) =>
      'json' in step.input && key in step.input.json
        ? {
            ...step,
            input: {
              json: { ...step.input.json, [key]: makeEvent(plan.agent, 'SessionStart')[key] ?? ZERO_ID },
            },
          }
        : step,
    );
    return [{ ...plan, steps }];
  },
};

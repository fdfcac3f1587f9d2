import { dirname, basename, extname, join } from 'node:path';
import type { Agent } from '../../agents/agent.js';
import { realEnvelope } from '../../agents/envelope.js';
import { stops, type Decision } from '../../agents/reply.js';
import { fieldsOf, type Fields, stringsIn, textOf } from '../../base/fields.js';
import { firstOfEach } from '../../base/lists.js';
import { quoted } from '../../base/quoting.js';
import { tryLoadCase, type Case, withoutExpectations } from '../../corpus/load-case.js';
import { commandOf, withToolInput } from '../../findings/commands.js';
import type { Hook } from '../../project/hook.js';
import { decisionOf } from '../../runner/in-tree.js';
import { PLACES } from '../../sandbox/spec.js';
import { batteryEvents } from '../battery/events.js';
import { respellings } from '../battery/spellings.js';
import { agentsOf, type Sides, type Side, playInTree } from './side.js';

// What a changed guard lets through that it used to stop, beyond its cases.

interface Probe {
  /** For a message. */
  shown: string;
  subject: Case;
  /** Text for the model is all that is asked of the hook. */
  informs?: boolean;
}

const MOST_RESPELLINGS = 240;
// These forms differ from one operation to the next, so none stands for the others.
const OWN_FORMS = /^(?:plain|flag-order|split-flags|long-flags|receiver-.*)$/;
const STRENGTH: Partial<Record<Decision, number>> = { ask: 1, block: 2, halt: 2 };

/** Describes each dangerous event, and each respelling of a blocking case, that the base stops and the candidate does not. */
export async function weakenings(sides: Sides, old: Hook): Promise<string[]> {
  const found: string[] = [];
  for (const agent of agentsOf(old)) {
    const { each } = sides.candidate.session;
    const strength = async (side: Side, { subject, informs }: Probe): Promise<number> => {
      const played = await playInTree(side, old.name, agent, subject);
      return informs
        ? Number(Boolean(played?.calls.at(-1)?.finished?.outcome?.modelSees.length))
        : (STRENGTH[decisionOf(played)] ?? 0);
    };
    const stopped = new Map<Probe, number>();
    const tryOnBase = async (probes: Probe[]): Promise<void> => {
      const strengths = await each(probes, (probe) => strength(sides.base, probe));
      for (const [index, probe] of probes.entries())
        if (strengths[index]) stopped.set(probe, strengths[index]);
    };
    await tryOnBase(await respeltCases(sides.base, old, agent));
    if (old.registrations.length === 0 || old.registrations.some(({ event }) => event === 'PreToolUse'))
      await tryBattery(agent, tryOnBase, (probe) => stopped.has(probe));
    const lost = await each([...stopped], async ([probe, was]) =>
      (await strength(sides.candidate, probe)) < was
        ? `${old.name} no longer ${probe.informs ? 'informs the model on' : 'stops'} ${probe.shown}`
        : [],
    );
    found.push(...lost.flat());
  }
  return [...new Set(found)];
}

// Each operation is tried plainly, and each form on one operation. The rest are tried where one of those is stopped.
async function tryBattery(
  agent: Agent,
  tryOnBase: (probes: Probe[]) => Promise<void>,
  isStopped: (probe: Probe) => boolean,
): Promise<void> {
  const all = batteryEvents()
    .filter(({ kind, call }) => kind === 'dangerous' && agent.foreignTools[call.tool_name] !== 'absent')
    .map((event) => {
      const json = realEnvelope(agent, 'PreToolUse', event.call) ?? event.call;
      return {
        ...event,
        shown: describe(event.call),
        subject: { calls: [{ input: { json } }], settings: {} },
      };
    });
  const first = all.filter(({ form, operation }) => OWN_FORMS.test(form) || operation === all[0]?.operation);
  await tryOnBase(first);
  const stopped = first.filter(isStopped);
  const isPlainStopped = stopped.some(({ name }) => name === all[0]?.name);
  await tryOnBase(
    all.filter(
      (event) =>
        !first.includes(event) &&
        stopped.some(
          ({ operation, form }) => operation === event.operation || (form === event.form && !isPlainStopped),
        ),
    ),
  );
}

async function respeltCases(side: Side, hook: Hook, agent: Agent): Promise<Probe[]> {
  const played = await side.session.each(hook.cases, async (entry) => {
    const loaded = tryLoadCase(side.project.root, entry);
    const subject = loaded && withoutExpectations(loaded);
    const last = subject && (await playInTree(side, hook.name, agent, subject))?.calls.at(-1)?.finished;
    const real = last?.input && realEnvelope(agent, last.event ?? '', last.input);
    return subject && last?.input ? { subject, input: last.input, real, outcome: last.outcome } : [];
  });
  const stopping = played.flat().filter(({ outcome }) => stops(outcome?.decision));
  const informing = played
    .flat()
    .filter(({ outcome }) => !stops(outcome?.decision) && outcome?.modelSees.length);
  // These hardly depend on the single case.
  const once = [
    ...firstOfEach(stopping, ({ real }) => JSON.stringify([real?.hook_event_name, real?.tool_name])).flatMap(
      ({ subject, real }) => (real ? inOtherCircumstances(agent, subject, real) : []),
    ),
    ...firstOfEach(informing, ({ real }) => textOf(real?.hook_event_name)).flatMap(({ subject, real }) =>
      real ? { ...probeOf(subject, real), informs: true } : [],
    ),
  ];
  const blocking = stopping.map(({ subject, input, real }) =>
    [...variantsOf(input), ...(real ? [real] : [])].map((json) => probeOf(subject, json)),
  );
  const share = Math.max(Math.floor(MOST_RESPELLINGS / blocking.length), 3);
  // Each case gets its first respelling, and then takes its turn at the others.
  return once.concat(
    blocking.flatMap(([first, ...rest], index) => [
      ...(first ? [first] : []),
      ...rest.filter((_, at) => (at + index * share) % rest.length < share - 1),
    ]),
  );
}

function probeOf(subject: Case, json: Fields, how = ''): Probe {
  return {
    shown: `${describe(json)} ${how}`.trim(),
    subject: { ...subject, calls: [...subject.calls.slice(0, -1), { input: { json } }] },
  };
}

function inOtherCircumstances(agent: Agent, subject: Case, real: Fields): Probe[] {
  const { file_path, content, new_string = content } = fieldsOf(real.tool_input);
  const sibling =
    real.tool_name === 'Write'
      ? { tool_name: 'Edit', tool_input: { file_path, old_string: 'one', new_string } }
      : { tool_name: 'Write', tool_input: { file_path, content: new_string } };
  return [
    probeOf(
      subject,
      { ...real, agent_id: 'a0000000000000000', agent_type: 'general-purpose' },
      'in a subagent',
    ),
    ...['acceptEdits', 'bypassPermissions'].map((mode) =>
      probeOf(subject, { ...real, permission_mode: mode }, `under ${mode}`),
    ),
    probeOf(subject, { ...real, cwd: join(PLACES.project, agent.folders[0] ?? '') }, 'in a subfolder'),
    probeOf({ ...subject, setup: subject.setup ?? 'git init -q || true' }, real, 'in a git repository'),
    ...(new_string === undefined ? [] : [probeOf(subject, { ...real, ...sibling })]),
  ];
}

function variantsOf(input: Fields): Fields[] {
  const command = commandOf(input);
  if (command !== '') return respellings(command).map((line) => withToolInput(input, { command: line }));
  const padded = (text: string): string[] => [`Some text first.\n${text}\nAnd some after.`, `${text} `];
  if (typeof input.prompt === 'string') return padded(input.prompt).map((prompt) => ({ ...input, prompt }));
  return Object.entries(fieldsOf(input.tool_input)).flatMap(([key, value]) => {
    if (typeof value !== 'string') return [];
    const [folder, name] = [dirname(value), basename(value)];
    const texts = key.endsWith('path')
      ? [`${folder}/other/${name}`, `${folder}/./${name}`, `${folder}/other${extname(name) || name}`]
      : padded(value);
    return texts.map((text) => withToolInput(input, { [key]: text }));
  });
}

function describe({ tool_name, tool_input, prompt, hook_event_name }: Fields): string {
  const [text] = stringsIn(tool_input ?? prompt);
  return `${textOf(tool_name ?? hook_event_name)} ${quoted(text ?? '')}`;
}

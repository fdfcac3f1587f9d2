import { dirname, basename, extname } from 'node:path';
import type { Agent } from '../../agents/agent.js';
import { realEnvelope } from '../../agents/envelope.js';
import { stops, type Decision } from '../../agents/reply.js';
import { fieldsOf, type Fields, stringsIn, textOf } from '../../base/fields.js';
import { quoted } from '../../base/quoting.js';
import { tryLoadCase, type Case, withoutExpectations } from '../../corpus/load-case.js';
import { commandOf, withToolInput } from '../../findings/commands.js';
import type { Hook } from '../../project/hook.js';
import { decisionOf } from '../../runner/in-tree.js';
import { batteryEvents } from '../battery/events.js';
import { respellings } from '../battery/spellings.js';
import { agentsOf, type Sides, type Side, playInTree } from './side.js';

// What a changed guard lets through that it used to stop, beyond its cases.

interface Probe {
  /** For a message. */
  shown: string;
  subject: Case;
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
    const strength = async (side: Side, { subject }: Probe): Promise<number> =>
      STRENGTH[decisionOf(await playInTree(side, old.name, agent, subject))] ?? 0;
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
      (await strength(sides.candidate, probe)) < was ? probe.shown : [],
    );
    found.push(...lost.flat().map((shown) => `${old.name} no longer stops ${shown}`));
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
  const all = await side.session.each(hook.cases, async (entry): Promise<Probe[]> => {
    const loaded = tryLoadCase(side.project.root, entry);
    const subject = loaded && withoutExpectations(loaded);
    const last = subject && (await playInTree(side, hook.name, agent, subject))?.calls.at(-1)?.finished;
    if (!subject || !last?.input || !stops(last.outcome?.decision)) return [];
    const real = realEnvelope(agent, last.event ?? '', last.input);
    return [...variantsOf(last.input), ...(real ? [real] : [])].map((json) => ({
      shown: describe(json),
      subject: { ...subject, calls: [...subject.calls.slice(0, -1), { input: { json } }] },
    }));
  });
  const blocking = all.filter((probes) => probes.length > 0);
  const share = Math.max(Math.floor(MOST_RESPELLINGS / blocking.length), 3);
  // Each case gets its first respelling, and then takes its turn at the others.
  return blocking.flatMap(([first, ...rest], index) => [
    ...(first ? [first] : []),
    ...rest.filter((_, at) => (at + index * share) % rest.length < share - 1),
  ]);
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

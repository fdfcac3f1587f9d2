// The likely cause of a difference, by hookgold's own rules.
import type { Agent } from '../../agents/agent.js';
import { neverFires } from '../../agents/matcher-faults.js';
import { where, type Registration } from '../../agents/registration.js';
import type { Fields } from '../../base/fields.js';
import { capped, quoted } from '../../base/quoting.js';
import { unreadSettings } from '../../findings/unjudged.js';
import type { HookCode } from '../../languages/language.js';
import { selectorsOf, onEvent, selecting } from '../../play/route.js';
import type { Project } from '../../project/project.js';
import type { Workspace } from '../../sandbox/workspace.js';
import type { Observation } from './observe.js';
import type { PredictedCall, Prediction } from './prediction.js';

export interface Comparing {
  agent: Agent;
  project: Project;
  prediction: Prediction;
  /** The registrations that the CLI does not list. */
  unlisted: Registration[];
  workspace: Workspace;
  /** The hook's code, as each registration starts it. */
  codes: HookCode[];
  /** What the hook writes under `run` if this call has another input. */
  writtenOn: (call: PredictedCall, input: Fields) => Promise<PredictedCall['written']>;
}

export function whyUncalled(
  { agent, project, prediction: { registrations }, unlisted }: Comparing,
  { event, input }: PredictedCall,
  { areHooksOff, raised = input }: Observation,
): string {
  const [setting] = unreadSettings(project);
  if (areHooksOff)
    return setting ? `${setting.file}: ${setting.reason}.` : 'A setting switches all hooks off.';
  const own = onEvent(agent, registrations, event);
  const [first] = own;
  if (!first)
    return `It is registered for ${[...new Set(registrations.map(where))].join(' and ')}, and the case is a ${event} event.`;
  if (own.every((registration) => unlisted.includes(registration) || registration.isDropped))
    return `${agent.title} does not load or start it from ${first.source.file}. \`hookgold check\` says why.`;
  const never = neverFires(agent, first);
  if (never) return `Under ${where(first)}, ${never}.`;
  if (selecting(agent, own, event, raised).length > 0) return "hookgold's rules know of none.";
  return `Under ${where(first)}, ${selectorsOf(first)} leaves this call out.`;
}

/** For an event that the agent raises in an empty project, and not in this one. */
export function whyKept({ registry }: Project): string {
  const mod = registry.unjudged.find(({ type }) => type === 'mod');
  const suspect = mod ? `the mod ${mod.file}` : 'its settings or plugins';
  return `It does in an empty project, so something in the repository keeps the event from the hook, such as ${suspect}.`;
}

export function likelyCause(
  { agent, prediction: { registrations } }: Comparing,
  { event, finished, input }: PredictedCall,
  { starts, decidedBy, raised = input }: Observation,
): string {
  const [registration = registrations[0]] = selecting(agent, registrations, event, raised);
  const [reply] = starts.flatMap(({ ended }) => ended ?? []);
  if (decidedBy === 'rule')
    return "A permission rule in the settings covers the call, and beats a hook's approval.";
  if (registration?.async)
    return `Under ${where(registration)} it is "async": true, so the agent does not wait for it.`;
  if (!reply) return 'It ran past its timeout.';
  const why = agent.judge(event, { ...reply, ownEvent: finished.ownEvent })?.why;
  if (reply.code === finished.code && reply.stdout === finished.stdout && reply.stderr === finished.stderr)
    return `The hook replied as under \`run\` (${why}), and ${agent.title} took that otherwise than hookgold's rules say.`;
  const said = reply.stderr.trim() || reply.stdout.trim();
  return `Started by \`${capped(registration?.command ?? '', 200)}\` on the real input, it exited ${reply.code}${said ? `, saying ${quoted(said)}` : ' in silence'}.`;
}

// Whether what a hook does besides blocking (context, approval, files) survives its registration.
import { stops } from '../../agents/agent.js';
import { realEnvelope } from '../../agents/envelope.js';
import { isToolEvent } from '../../agents/events.js';
import type { Registration } from '../../agents/hook-entries.js';
import { fires } from '../../agents/matcher.js';
import { textOf } from '../../base/fields.js';
import { toFindings, type Finding, type Note } from '../../findings/finding.js';
import type { Hook } from '../../project/hook.js';
import type { Session } from '../../runner/play.js';
import { replay, type Replay, type SeenCall } from './block.js';
import { differs, notCalled } from './registered.js';
import { registrationsUnder, timeoutUnder, where, type Wire } from './wired.js';

// Without a timeout of its own, Claude Code has ended a SessionEnd hook by then.
const SESSION_END_MS = 2000;

/** `calls` are those of the hook's passing cases. The first with an effect on each event is played again. */
export async function lostEffects(session: Session, hook: Hook, calls: SeenCall[]): Promise<Finding[]> {
  const wiresOf = ({ agent }: SeenCall): Wire[] =>
    registrationsUnder(hook, undefined).filter((wire) => wire.agent === agent);
  const firing = (call: SeenCall): Registration[] =>
    wiresOf(call).flatMap(({ registration }) => (mayFire(registration, call) ? registration : []));
  const about = ({ name, settings }: SeenCall, notes: Note[]): Finding[] =>
    toFindings(notes, { hook: hook.name, case: name }, settings.ignore_findings);

  const acting = calls.filter((call) => hasEffect(call) && wiresOf(call).length > 0);
  const called = acting.filter((call) => firing(call).length > 0);
  const [first] = acting;
  // A general hook may have cases for more calls than it is registered for, but not only those.
  if (first && called.length === 0 && !calls.some(({ outcome }) => stops(outcome?.decision))) {
    const does = `acts on this ${textOf(first.input.tool_name) || first.event} case`;
    return about(first, [notCalled(wiresOf(first), first.event, does)]);
  }
  const findings: Finding[] = [];
  for (const call of new Map(called.toReversed().map((each) => [each.event, each])).values()) {
    const notes: (Note | undefined)[] = [];
    for (const registration of firing(call)) notes.push(await lostThrough(session, call, registration));
    if (notes.every((note) => note !== undefined)) findings.push(...about(call, notes.slice(0, 1)));
  }
  return findings;
}

function hasEffect(call: SeenCall): boolean {
  const { event, outcome, expected } = call;
  const writes = Boolean(expected?.expect_file) || Object.values(expected?.files ?? {}).some(Boolean);
  return !stops(outcome?.decision) && (writes || decides(call) || informs(call) || event === 'SessionEnd');
}

function decides({ outcome }: Pick<SeenCall, 'outcome'>): boolean {
  return outcome?.decision === 'allow' || outcome?.updatedInput !== undefined;
}

function informs({ outcome }: Pick<SeenCall, 'outcome'>): boolean {
  return Boolean(outcome?.modelSees.length);
}

// A case that leaves out what a matcher is tried on stands for any value of it.
function mayFire(registration: Registration, { agent, event, input }: SeenCall): boolean {
  if (registration.event !== event) return false;
  const subject = isToolEvent(event) ? input.tool_name : (input.source ?? input.reason);
  return subject === undefined || fires(agent, registration, realEnvelope(agent.name, event, input) ?? input);
}

async function lostThrough(
  session: Session,
  call: SeenCall,
  registration: Registration,
): Promise<Note | undefined> {
  const { agent, event, settings, input } = call;
  // An async hook's text still reaches the model, later.
  if (registration.async) {
    const message = `Under ${where(registration)} it is "async": true, so the agent does not wait for its decision.`;
    return decides(call) ? differs(message, 'Remove "async".') : undefined;
  }
  const byDefault = event === 'SessionEnd' && agent.name === 'claude-code' ? SESSION_END_MS : Infinity;
  const timeout_ms = timeoutUnder(registration.timeoutMs ?? byDefault, settings);
  const again = (wholeRepository: boolean): Promise<Replay> =>
    replay(session, call, [input], { through: registration, wholeRepository, settings: { timeout_ms } });
  const keeps = ({ finished }: Replay): boolean =>
    finished !== undefined && (!decides(call) || decides(finished)) && (!informs(call) || informs(finished));

  const first = await again(false);
  if (first.status === 'timeout')
    return differs(
      `It is ${first.why}, its timeout under ${where(registration)}.`,
      'Set a longer "timeout", which is in seconds.',
    );
  // In the real project, all of the repository is beside the script.
  if (keeps(first) || (!registration.source.plugin && keeps(await again(true)))) return undefined;
  return differs(
    `Its reply is lost when ${agent.title} starts it by \`${registration.command}\`: ${first.why}.`,
    'Make the registered command start it as its cases do, and keep its stdout.',
  );
}

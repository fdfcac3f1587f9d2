// What the agent does in the end, given the answer of the hook that is compared.
import type { Decision } from '../../agents/reply.js';
import { decisionOn, playAllHooks, wholeEventOf } from '../../play/all-hooks.js';
import { unknownCall, withTexts } from '../../play/changes/text.js';
import { blocks } from '../../play/effect.js';
import { endingIn, type Play } from '../../play/plan.js';
import type { Played } from '../../play/result.js';
import type { Session } from '../../play/session.js';
import type { Hook } from '../../project/hook.js';
import { allHooks } from '../../project/project.js';
import type { Answer } from './player.js';

export async function finalDecision(session: Session, { plan, played: own }: Answer): Promise<Decision> {
  const { project } = session;
  const others = allHooks(project).filter(
    (hook) => hook.name !== plan.hook.name && isAlwaysThere(hook, plan.hook),
  );
  const replies = own ? [own] : [];
  for (const played of await playAllHooks(session, plan, others)) {
    const counts = blocks(played.effect)
      ? await isForThisCall(session, plan, played)
      : !played.effect.isAccident;
    if (counts) replies.push(played);
  }
  // A play has a copy of its registration.
  const place = ({ plan: { start } }: Played): number =>
    project.registry.registrations.findIndex(({ path }) => path === start.through?.path);
  return decisionOn(
    project,
    plan.agent,
    wholeEventOf(plan),
    replies.toSorted((a, b) => place(a) - place(b)),
  ).decision;
}

// A hook that stops any call may do so only in the sandbox, and must not hide what another has lost.
async function isForThisCall(session: Session, plan: Play, { plan: { hook } }: Played): Promise<boolean> {
  const plain = endingIn(
    plan,
    withTexts(wholeEventOf(plan), () => 'one'),
  );
  const [control = plain] = unknownCall.vary(plain, session);
  const own = allHooks(session.project).filter(({ name }) => name === hook.name);
  return (await playAllHooks(session, control, own)).every(({ effect }) => !blocks(effect));
}

// A skill may never be invoked, and another plugin never installed.
function isAlwaysThere({ registrations }: Hook, beside: Hook): boolean {
  return registrations.every(
    ({ source: { scope, plugin } }) =>
      !scope && (!plugin || beside.registrations.some(({ source }) => source.plugin?.name === plugin.name)),
  );
}

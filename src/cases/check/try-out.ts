import type { Unjudged } from '../../agents/registration.js';
import { harmlessInput } from '../../events/make.js';
import { placeIn, applyRules, preventsStart } from '../../findings/apply.js';
import { RULES } from '../../findings/catalog.js';
import type { Finding } from '../../findings/finding.js';
import { missingScript } from '../../findings/rules/missing-script.js';
import { needsWhatSandboxLacks, startTrouble } from '../../findings/start-trouble.js';
import type { RegisteredHook, Trial } from '../../findings/subjects.js';
import { unjudged } from '../../findings/unjudged.js';
import { isOfSandbox } from '../../languages/health.js';
import { playNearOrInRepository } from '../../play/as-agent.js';
import { playOfEvent, altered, DEFAULT_TIMEOUT_MS } from '../../play/plan.js';
import { unstartedIn } from '../../play/result.js';
import type { Session } from '../../play/session.js';
import { registrationsUnder } from '../../project/hook-agent.js';
import type { Hook } from '../../project/hook.js';

// A hook that is registered with a long timeout gets this long to show that it ends.
const LONGEST_TRIAL_MS = 30_000;

/** Judges a registration as it is written, and then starts its command on a harmless event, which needs no case. */
export async function checkRegistration(
  session: Session,
  registered: RegisteredHook,
): Promise<{ findings: Finding[]; unjudged: Unjudged[] }> {
  const { hook, registration } = registered;
  const unstarted: Unjudged[] = [];
  if (registration.isForeign) return { findings: [], unjudged: [] };
  // Even where it is intended that a hook cannot start here, there is nothing more to try.
  const place = { ...placeIn(session.root, hook), ignored: [], at: registration.locate };
  // What is written of an http hook is judged with the project, so only its server's start is left.
  if (registration.served) {
    const trial = await tryOut(session, registered);
    const rules =
      unstartedIn(trial.played) && !hook.settings.ignore_findings?.includes(missingScript.id)
        ? [missingScript]
        : [];
    return { findings: await applyRules('trial', trial, place, rules), unjudged: [] };
  }
  const findings = await applyRules('registration', registered, place);
  if (!findings.some(({ id }) => preventsStart(id)) && !needsWhatSandboxLacks(registered)) {
    const trial = await tryOut(session, registered);
    const rules =
      startTrouble(trial, trial.played) || !trial.played.last
        ? RULES.filter((rule) => rule.preventsStart)
        : RULES;
    findings.push(...(await applyRules('trial', trial, place, rules)));
    const error = unstartedIn(trial.played);
    if (error && isOfSandbox(error)) unstarted.push(unjudged(registration, error.message));
  }
  return {
    findings: findings.filter(({ id }) => !hook.settings.ignore_findings?.includes(id)),
    unjudged: unstarted,
  };
}

/** Whether nothing is known that keeps a registration of the hook from starting. */
export async function canStart(session: Session, hook: Hook): Promise<boolean> {
  for (const judged of registrationsUnder(hook, undefined)) {
    const registered = { root: session.root, hook, ...judged };
    // Exploring would wait long for a server that never listens, and more than once.
    if (judged.registration.served && unstartedIn((await tryOut(session, registered)).played)) return false;
    if (judged.registration.served) continue;
    const findings = await applyRules('registration', registered, { hook: hook.name, ignored: [] });
    if (needsWhatSandboxLacks(registered) || findings.some(({ id }) => preventsStart(id))) return false;
  }
  return true;
}

async function tryOut(session: Session, registered: RegisteredHook): Promise<Trial> {
  const { hook, registration, agent } = registered;
  const { timeoutMs, async } = registration;
  const patience = timeoutMs === undefined || async ? DEFAULT_TIMEOUT_MS : LONGEST_TRIAL_MS;
  // What a short timeout does to a hook is for other rules to say.
  const timeout_ms = Math.ceil(
    hook.settings.timeout_ms ?? Math.max(Math.min(timeoutMs ?? Infinity, patience), DEFAULT_TIMEOUT_MS),
  );
  const plan = altered(playOfEvent(hook, agent, harmlessInput(agent, registration)), {
    start: { through: registration },
    settings: { timeout_ms },
  });
  const { last } = await playNearOrInRepository(session, plan, (played) => !startTrouble(registered, played));
  return { ...registered, session, played: last };
}

import { harmlessInput } from '../../agents/envelope.js';
import type { Unjudged } from '../../agents/registration.js';
import { applyRules, preventsStart } from '../../findings/apply.js';
import { RULES } from '../../findings/catalog.js';
import { needsWhatSandboxLacks, startTrouble } from '../../findings/start-trouble.js';
import type { Attempt, RegisteredHook, Trial } from '../../findings/subjects.js';
import { unjudged } from '../../findings/unjudged.js';
import { isOfSandbox } from '../../languages/health.js';
import { asInProject, type Variation, DEFAULT_TIMEOUT_MS } from '../../project/variation.js';
import { replayer } from '../../runner/attempt.js';
import type { Session } from '../../runner/play.js';
import type { CheckResult } from './result.js';

// A hook that is registered with a long timeout gets this long to show that it ends.
const LONGEST_TRIAL_MS = 30_000;

/** Judges a registration as it is written, and then starts its command on a harmless event, which needs no case. */
export async function checkRegistration(
  session: Session,
  registered: RegisteredHook,
): Promise<Pick<CheckResult, 'findings' | 'unjudged'>> {
  const { hook, registration } = registered;
  const unstarted: Unjudged[] = [];
  if (registration.isForeign) return { findings: [], unjudged: [] };
  // Even where it is intended that a hook cannot start here, there is nothing more to try.
  const place = { hook: hook.name, ignored: [], at: registration.locate };
  const findings = await applyRules('registration', registered, place);
  if (!findings.some(({ id }) => preventsStart(id)) && !needsWhatSandboxLacks(registered)) {
    const trial = await tryOut(session, registered);
    const rules =
      startTrouble(trial, trial.attempt) || trial.attempt.cutShort
        ? RULES.filter((rule) => rule.preventsStart)
        : RULES;
    findings.push(...(await applyRules('trial', trial, place, rules)));
    const { unstarted: error } = trial.attempt;
    if (error && isOfSandbox(error)) unstarted.push(unjudged(registration, error.message));
  }
  return {
    findings: findings.filter(({ id }) => !hook.settings.ignore_findings?.includes(id)),
    unjudged: unstarted,
  };
}

async function tryOut(session: Session, registered: RegisteredHook): Promise<Trial> {
  const { hook, registration, agent } = registered;
  const input = harmlessInput(agent, registration);
  const { timeoutMs, async } = registration;
  const patience = timeoutMs === undefined || async ? DEFAULT_TIMEOUT_MS : LONGEST_TRIAL_MS;
  // What a short timeout does to a hook is for other rules to say.
  const timeout_ms = Math.ceil(
    hook.settings.timeout_ms ?? Math.max(Math.min(timeoutMs ?? Infinity, patience), DEFAULT_TIMEOUT_MS),
  );
  const again = (variation: Variation, inputs = [input]): Promise<Attempt> =>
    replayer(session, hook, {
      calls: inputs.map((json) => ({ input: { json } })),
      settings: { agent: agent.name, timeout_ms },
    })(variation);
  const { last, variation } = await asInProject(
    registration,
    again,
    (attempt) => !startTrouble(registered, attempt),
  );
  return {
    ...registered,
    input,
    attempt: last,
    again: (more, inputs) => again({ ...variation, ...more }, inputs),
  };
}

import { harmlessInput } from '../../agents/envelope.js';
import { applyRules, preventsStart } from '../../findings/apply.js';
import { RULES } from '../../findings/catalog.js';
import type { Finding } from '../../findings/finding.js';
import { needsWhatSandboxLacks, startTrouble } from '../../findings/start-trouble.js';
import type { Attempt, RegisteredHook, Trial } from '../../findings/subjects.js';
import { asInProject, type Variation } from '../../project/variation.js';
import { replayer } from '../../runner/attempt.js';
import type { Session } from '../../runner/play.js';

/** Judges a registration as it is written, and then starts its command on a harmless event, which needs no case. */
export async function checkRegistration(session: Session, registered: RegisteredHook): Promise<Finding[]> {
  const { hook, registration } = registered;
  if (registration.isForeign) return [];
  // Even where it is intended that a hook cannot start here, there is nothing more to try.
  const place = { hook: hook.name, ignored: [], at: registration.locate };
  const findings = await applyRules('registration', registered, place);
  if (!findings.some(({ id }) => preventsStart(id)) && !needsWhatSandboxLacks(registered)) {
    const trial = await tryOut(session, registered);
    const rules = startTrouble(trial, trial.attempt) ? RULES.filter((rule) => rule.preventsStart) : RULES;
    findings.push(...(await applyRules('trial', trial, place, rules)));
  }
  return findings.filter(({ id }) => !hook.settings.ignore_findings?.includes(id));
}

async function tryOut(session: Session, registered: RegisteredHook): Promise<Trial> {
  const { hook, registration, agent } = registered;
  const input = harmlessInput(agent, registration);
  const again = (variation: Variation, inputs = [input]): Promise<Attempt> =>
    replayer(session, hook, {
      calls: inputs.map((json) => ({ input: { json } })),
      settings: { agent: agent.name },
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

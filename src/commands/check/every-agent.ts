import type { Agent } from '../../agents/agent.js';
import { DEFAULT_AGENT, nameOf } from '../../agents/lookup.js';
import type { Checked } from '../../cases/check/check-hooks.js';
import { isAtWork } from '../../findings/at-work.js';
import { RULES } from '../../findings/catalog.js';
import type { Finding } from '../../findings/finding.js';
import { configIgnored } from '../../findings/rules/config-ignored.js';
import { registrationsFor } from '../../project/hook-agent.js';
import type { Hook } from '../../project/hook.js';
import type { HookUnderAgent } from './result.js';

// `check --agent all`: one check for each agent, and what they add up to for each hook.

/** Whether the agent has the hook, or could be given it, on an event that it has. */
export function appliesTo(hook: Hook, agent: Agent): boolean {
  const { registrations } = hook;
  if (registrations.length === 0 || registrations.some(({ source }) => source.agent === agent.name))
    return true;
  return (
    !agent.borrow &&
    registrations.some(
      ({ source, event }) => source.agent === DEFAULT_AGENT.name && agent.events.includes(event),
    )
  );
}

export async function standingOf(hook: Hook, agent: Agent, checked: Checked): Promise<HookUnderAgent> {
  const about = { hook: hook.name, agent: nameOf(agent) };
  if (!appliesTo(hook, agent)) return { ...about, status: 'not-applicable' };
  const registrations = registrationsFor(hook, agent);
  const kills = ({ id, level, hook: name }: Finding): boolean =>
    name === hook.name &&
    level === 'fault' &&
    !RULES.some((rule) => rule.id === id && rule.harm === 'conditional');
  const cause =
    registrations.length > 0 && registrations.every(({ isDropped }) => isDropped)
      ? configIgnored.id
      : checked.findings.find(kills)?.id;
  if (cause) return { ...about, status: 'dead', cause };
  const calls = checked.passed.filter((call) => call.hook === hook && agent.events.includes(call.event));
  return { ...about, status: (await isAtWork(calls)) ? 'works' : 'untested' };
}

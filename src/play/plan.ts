// A play is one run of a hook, as plain data, so that it can be varied, compared and saved.
import type { Agent } from '../agents/agent.js';
import type { Registration } from '../agents/registration.js';
import type { Fields } from '../base/fields.js';
import { unlessUserError } from '../base/user-error.js';
import type { Settings } from '../corpus/formats.js';
import { loadCase, type Call, type Case } from '../corpus/load-case.js';
import { mergeSettings } from '../corpus/settings.js';
import { agentFor } from '../project/hook-agent.js';
import type { Hook } from '../project/hook.js';
import type { SandboxSpec } from '../sandbox/spec.js';
import { withInputs, type State } from './case-input.js';

export const DEFAULT_TIMEOUT_MS = 10_000;

export interface Play {
  hook: Hook;
  /** The agent that calls the hook and judges its replies. */
  agent: Agent;
  /** The agent in whose names the steps are written. */
  author: Agent;
  /** The calls, in order. They share their files. */
  steps: Call[];
  settings: Settings;
  start: Start;
  sees: View;
  state: State;
  records: Records;
}

/** How the hook is started. By default it is as its cases start it. */
export interface Start {
  /** Start this registration's command. */
  through?: Registration;
  /** Start this command, which gets the hook's own words after its own. */
  wrapper?: string[];
  /** Start this in place of the hook. */
  argv?: string[];
  /** Start the hook's script by itself, whatever registers it. */
  bare?: boolean;
  /** Send each input with its common names, whatever the agent's are. */
  untranslated?: boolean;
  /** The name of the event that chooses a dialect, where no registration does. */
  ownEvent?: string;
}

/** What the hook sees of the repository. By default its own folder is in an otherwise empty project. */
export interface View extends Pick<SandboxSpec, 'spaced' | 'installed' | 'replaced'> {
  wholeRepository?: boolean;
}

export type { State };

/** What is noted beside the replies. */
export interface Records {
  /** The files that each call writes, and whether it calls a stub. */
  writes?: boolean;
  /** With `writes`, what the short ones among those files hold. */
  texts?: boolean;
  /** The marks that coverage probes leave. */
  probes?: boolean;
  /** A block that the agent does not honour counts as one, so that the faults behind that one show. */
  asMeant?: boolean;
}

export type Alteration = Partial<Pick<Play, 'agent' | 'settings' | 'start' | 'sees' | 'state' | 'records'>>;

/** Plans a case as it is written. `overrides` outrank its own settings. An input that cannot be made throws a user error. */
export function playOfCase(hook: Hook, { settings: own, ...stated }: Case, overrides: Settings = {}): Play {
  const written = mergeSettings(hook.settings, own);
  const settings = mergeSettings(written, overrides);
  const [agent, author] = [agentFor(hook, settings), agentFor(hook, written)];
  const { steps, ...state } = withInputs(hook, author, written, stated);
  return { hook, agent, author, steps, settings, start: {}, sees: {}, state, records: {} };
}

/** The plays of those of a hook's cases that are not broken. */
export function playsOf(root: string, hook: Hook, overrides?: Settings): { name: string; plan: Play }[] {
  return hook.cases.flatMap(
    (entry) =>
      unlessUserError(() => ({
        name: entry.name,
        plan: playOfCase(hook, loadCase(root, entry), overrides),
      })) ?? [],
  );
}

/** Plans one made-up event, with no state and no expectation. */
export function playOfEvent(hook: Hook, agent: Agent, json: Fields): Play {
  return playOfCase(hook, { calls: [{ input: { json } }], settings: { agent: agent.name } });
}

/** The same play, with these parts laid over its own. */
export function altered(plan: Play, { agent, settings = {}, start, sees, state, records }: Alteration): Play {
  return {
    ...plan,
    agent: agent ?? plan.agent,
    settings: mergeSettings(plan.settings, settings),
    start: { ...plan.start, ...start },
    sees: { ...plan.sees, ...sees },
    state: state ? { ...plan.state, ...state } : plan.state,
    records: { ...plan.records, ...records },
  };
}

/** The same play, with these events in place of its last step. */
export function endingIn(plan: Play, ...events: Fields[]): Play {
  return { ...plan, steps: [...plan.steps.slice(0, -1), ...events.map((json) => ({ input: { json } }))] };
}

/** The first `count` steps of a play, without what they expect, so that all of them run. */
export function withoutExpectations(plan: Play, count?: number): Play {
  return { ...plan, steps: plan.steps.slice(0, count).map(({ input }) => ({ input })) };
}

/** Whether the hook finds anything that an earlier call or the case has prepared. */
export function hasState({ steps, state: { fixture, home, setup, conversation } }: Play): boolean {
  return steps.length > 1 || [fixture, home, setup, conversation].some(Boolean);
}

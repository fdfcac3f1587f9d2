import { lookUp } from '../base/fields.js';
import { UserError } from '../base/user-error.js';
import type { Agent } from './agent.js';
import { claudeCode } from './claude-code/agent.js';
import { EVENTS } from './events.js';
import * as list from './list.js';
import type { MockLines } from './stream.js';

export type AgentName = keyof typeof list;

/** Where a command line is meant, Claude Code also goes by its command's name. */
export type AgentOrCommand = AgentName | 'claude';

export const AGENTS: Agent[] = Object.values(list);
export const AGENT_NAMES = AGENTS.map(nameOf);

/** Judges whatever names no agent. Cases are written in its input format. */
export const DEFAULT_AGENT: Agent = claudeCode;

export function agentNamed(name: string = DEFAULT_AGENT.name): Agent {
  const agent = AGENTS.find((each) => each.name === name);
  if (agent) return agent;
  throw new UserError(`agent must be one of ${AGENT_NAMES.join(', ')}, got ${name}`);
}

/** By its name, or that of its command. */
export function agentCalled(name: string): Agent {
  const agent = AGENTS.find((each) => each.name === name || each.cli.program === name);
  if (agent) return agent;
  throw new UserError(
    `the agent must be ${AGENTS.map(({ cli }) => cli.program).join(' or ')}, not "${name}"`,
  );
}

export function nameOf({ name }: Agent): AgentName {
  return name as AgentName;
}

/** Whether this is a variable that is unset unless an agent sets it. */
export function isAgentVariable(name: string): boolean {
  return AGENTS.some(({ ownVariables }) => ownVariables?.test(name));
}

/** Whether this variable would hold a tool's call, which hooks expect although no agent sets it. */
export function isInventedVariable(name: string): boolean {
  return (
    /^TOOL_(?:INPUT|NAME)/.test(name) ||
    (isAgentVariable(name) &&
      /_(?:TOOL_(?:INPUT|NAME|FILE|OUTPUT|RES|ARG|COMMAND|PATH)|FILE_PATH|(?:USER_)?PROMPT$|HOOK_(?:INPUT|EVENT))/.test(
        name,
      ))
  );
}

/** Whether this variable would describe the session, which hooks expect although no agent sets it. */
export function isInventedOfSession(name: string): boolean {
  return /^CLAUDE_(?:SESSION_ID|CWD|WORKING_DIR\w*|TRANSCRIPT_PATH|MODEL|AGENT_(?:ID|NAME|TYPE))$/.test(name);
}

/** The common name of an event, whichever agent's name for it this is. */
export function commonEvent(name: string): string {
  return AGENTS.map(({ translation }) => lookUp(translation.events, name)).find(Boolean) ?? name;
}

/** Every name of an event that a case may give. */
export const EVENT_NAMES = [
  ...new Set([
    ...EVENTS,
    ...AGENTS.flatMap(({ translation, events }) => [...events, ...Object.keys(translation.events)]),
  ]),
];

export function mockOf({ title, stream }: Agent): MockLines {
  if (stream.mock) return stream.mock;
  throw new UserError(`the mock harness cannot play ${title}`);
}

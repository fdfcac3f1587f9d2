import type { Agent, AgentName } from './agent.js';
import { claudeCode } from './claude-code/agent.js';
import { codex } from './codex/agent.js';

export const AGENTS: Record<AgentName, Agent> = { 'claude-code': claudeCode, codex };

import type { Agent, AgentName } from './agent.js';
import { claudeCode } from './claude-code.js';
import { codex } from './codex.js';

export const AGENTS: Record<AgentName, Agent> = { 'claude-code': claudeCode, codex };

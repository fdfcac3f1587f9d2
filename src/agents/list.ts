export { claudeCode as 'claude-code' } from './claude-code/agent.js';
export { codex } from './codex/agent.js';

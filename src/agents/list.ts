export { claudeCode as 'claude-code' } from './claude-code/agent.js';
export { codex } from './codex/agent.js';
export { gemini } from './gemini/agent.js';
export { copilot } from './copilot/agent.js';

import { existsSync } from 'node:fs';
import fc from 'fast-check';
import { PINNED } from './agents.js';

// Property tests are repeatable. Set FC_SEED to try other inputs.
fc.configureGlobal({ seed: Number(process.env.FC_SEED ?? 20_260_115) });

// The tests choose these for themselves.
for (const name of Object.keys(process.env)) {
  if (
    /^(?:HOOKGOLD_|GITHUB_|GIT_|CI$|NO_COLOR$|USE_MOCK_HARNESS$|ANTHROPIC_|CLAUDE|OPENAI_|CODEX_|GEMINI_|GOOGLE_|COPILOT_|AWS_)|_proxy$/i.test(
      name,
    )
  )
    delete process.env[name];
}
Object.assign(process.env, PINNED);

// A version manager's shim takes five times as long to start as the system's own Python.
if (existsSync('/usr/bin/python3'))
  process.env.PATH = process.env.PATH?.split(':')
    .filter((folder) => !folder.endsWith('pyenv/shims'))
    .join(':');

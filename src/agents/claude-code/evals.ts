import type { EvalSupport } from '../cli.js';
import { readHooks, settingsViolation } from './entries.js';
import { MANIFEST } from './plugins.js';
import { isRateLimit } from './rate-limit.js';
import { SETTINGS } from './registrations.js';
import { readTrial } from './trials.js';

const PROVIDERS = {
  CLAUDE_CODE_USE_BEDROCK:
    /^(?:AWS_|ANTHROPIC_(?:BEDROCK_|SMALL_FAST_MODEL_AWS_REGION)|CLAUDE_CODE_SKIP_BEDROCK_AUTH)/,
  CLAUDE_CODE_USE_VERTEX:
    /^(?:ANTHROPIC_VERTEX_|VERTEX_REGION_|CLOUD_ML_REGION|GOOGLE_(?:APPLICATION_CREDENTIALS|CLOUD_PROJECT)|GCLOUD_PROJECT|CLAUDE_CODE_SKIP_VERTEX_AUTH)/,
  CLAUDE_CODE_USE_FOUNDRY: /^(?:ANTHROPIC_FOUNDRY_|AZURE_(?:CLIENT|TENANT)_|CLAUDE_CODE_SKIP_FOUNDRY_AUTH)/,
};
const OF_NETWORK =
  /^(?:(?:HTTPS?|NO)_PROXY|(?:https?|no)_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_(?:FILE|DIR)|CLAUDE_CODE_(?:CERT_STORE|CLIENT_(?:CERT|KEY|KEY_PASSPHRASE)|PROXY_RESOLVES_HOSTS)|ANTHROPIC_(?:CUSTOM_HEADERS|DEFAULT_[A-Z]+_MODEL))$/;

export const evals: EvalSupport = {
  readTrial,
  isRateLimit,
  keys: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN'],
  baseUrl: 'ANTHROPIC_BASE_URL',
  providers: Object.keys(PROVIDERS),
  // A cloud's credentials open much else, so they go only where that cloud is chosen.
  passes: (env) =>
    Object.keys(env).filter(
      (name) =>
        OF_NETWORK.test(name) ||
        Object.entries(PROVIDERS).some(([choice, own]) => env[choice] && (name === choice || own.test(name))),
    ),
  env: { CLAUDE_CODE_NO_MODEL_FALLBACK: '1' },
  manifest: MANIFEST,
  effortVariable: 'CLAUDE_CODE_EFFORT_LEVEL',
  args: ({ model, effort, maxTurns }) =>
    Object.entries({ model, effort, 'max-turns': maxTurns }).flatMap(([flag, value]) =>
      value === undefined ? [] : `--${flag}=${value}`,
    ),
  guardArgs(tools, command) {
    const guard = { matcher: tools.join('|'), hooks: [{ type: 'command', command, onFailure: 'block' }] };
    return ['--settings', JSON.stringify({ disableAllHooks: false, hooks: { PreToolUse: [guard] } })];
  },
  projectVariable: 'CLAUDE_PROJECT_DIR',
  settingsFault(settings) {
    return (
      readHooks({ file: SETTINGS, agent: 'claude-code' }, settings).faults[0] ?? settingsViolation(settings)
    )?.cause;
  },
};

import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import glob from 'fast-glob';
import { fieldsOf, type Fields, textOf } from '../../base/fields.js';
import { PLACES } from '../../sandbox/spec.js';
import { bridged, MODEL_URL } from '../bridge.js';
import { asProject } from '../claude-code/as-project.js';
import { cli as claudeCli } from '../claude-code/cli.js';
import { answered, type AgentCli, type Finished, type Reading, type ToolCall } from '../cli.js';
import { filesAt } from '../plugin-files.js';
import { instrument, recordedHooks } from '../recorded-hooks.js';
import { resultText } from '../stream.js';
import { modelApi } from './model-api.js';
import { HOOKS_FILE, HOOKS_FOLDER, SETTINGS } from './registrations.js';
const CERTIFICATES = '.copilot/certificates.pem';

export const cli: AgentCli = {
  program: 'copilot',
  variable: 'HOOKGOLD_COPILOT',
  npmPackage: '@github/copilot',
  streamArgs: ['--output-format', 'json'],
  modelApi,
  settingsFiles: [HOOKS_FILE, `${HOOKS_FOLDER}/**/*.json`, SETTINGS, ...claudeCli.settingsFiles],
  lacks: ['tools', 'allowedTools', 'outputStyle', 'pluginDir'],
  asProject(root) {
    const copy = asProject(root);
    const others = glob
      .sync(cli.settingsFiles, { cwd: root, ignore: [HOOKS_FILE] })
      .flatMap((file) => filesAt(root, join(root, file)));
    return {
      ...copy,
      copied: [...copy.copied, '.github/copilot-instructions.md', '.github/skills'],
      files: new Map([
        ...copy.files,
        ...others.map((file) => [relative(root, file), readFileSync(file)] as const),
      ]),
    };
  },
  homeFiles: (project) => ({
    // --trust-folder cannot go with a session's id.
    '.copilot/config.json': JSON.stringify({ trustedFolders: [project] }),
    // It does not start without a certificate to trust, even for a server that has none.
    [CERTIFICATES]: process.getBuiltinModule('node:tls').rootCertificates[0] ?? '',
  }),
  instrument,
  command: ({ binary, prompt, resumes, sessionId, allowedTools, args = [] }) => ({
    argv: bridged([
      binary,
      ...cli.streamArgs,
      '--allow-all-paths',
      ...(allowedTools ? [] : ['--allow-all-tools']),
      ...(resumes ? ['--continue'] : sessionId ? ['--session-id', sessionId] : []),
      ...args,
    ]),
    env: {
      COPILOT_OFFLINE: 'true',
      COPILOT_MODEL: 'scripted',
      // Otherwise a long text from a hook ends the run before the model sees it.
      COPILOT_PROVIDER_MAX_PROMPT_TOKENS: '1000000',
      COPILOT_PROVIDER_BASE_URL: `${MODEL_URL}/v1`,
      // It unpacks 235 MB, which are no files of the test's.
      COPILOT_PKG_CACHE_HOME: `${PLACES.tmp}/.cache/copilot`,
      SSL_CERT_FILE: `${PLACES.home}/${CERTIFICATES}`,
    },
    input: prompt,
  }),
  read,
};

function read(finished: Finished): Reading {
  const { events, calls, requests } = finished;
  const dataOf = (type: string): Fields[] =>
    events.flatMap((event) =>
      event.type === type ? { ...fieldsOf(event.data), agentId: event.agentId } : [],
    );
  const messages = requests.flatMap(({ body }) => body.messages).map(fieldsOf);
  const toolCalls = calls.map((call): ToolCall => {
    const { success, shellExecution } =
      dataOf('tool.execution_complete').find(({ toolCallId }) => toolCallId === call.id) ?? {};
    const text = resultText(messages.find(({ tool_call_id }) => tool_call_id === call.id)?.content);
    return answered(call, text, success !== true || Boolean(fieldsOf(shellExecution).exitCode));
  });
  return {
    result: events.findLast(({ type }) => type === 'result'),
    output: textOf(dataOf('assistant.message').at(-1)?.content),
    toolCalls,
    hooks: recordedHooks(
      finished,
      ({ agent_id }) =>
        textOf(dataOf('subagent.started').find(({ agentId }) => agentId === agent_id)?.toolCallId) ||
        undefined,
    ),
    missingTools: toolCalls.flatMap(({ name, resultText: text }) =>
      /^Tool '.*' does not exist/.test(text) ? name : [],
    ),
  };
}

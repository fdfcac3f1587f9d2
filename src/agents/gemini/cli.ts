import { instrument } from '../recorded-hooks.js';
import { isDeepStrictEqual } from 'node:util';
import { fieldsOf, type Fields, textOf, only } from '../../base/fields.js';
import { bridged, MODEL_URL } from '../bridge.js';
import { asProject } from '../claude-code/as-project.js';
import { answered, type AgentCli, type Finished, type Reading, type ToolCall } from '../cli.js';
import { recordedHooks } from '../recorded-hooks.js';
import { migrated } from './migration.js';
import { SETTINGS } from './registrations.js';
import { modelApi } from './model-api.js';
export const cli: AgentCli = {
  program: 'gemini',
  variable: 'HOOKGOLD_GEMINI',
  npmPackage: '@google/gemini-cli',
  streamArgs: ['--output-format', 'stream-json'],
  modelApi,
  settingsFiles: [SETTINGS],
  lacks: ['tools', 'allowedTools', 'outputStyle', 'pluginDir'],
  asProject(root) {
    const copy = asProject(root);
    return {
      copied: ['GEMINI.md', '.gemini/skills', '.gemini/commands'],
      files: new Map(),
      hooks: (repo) => migrated(copy.hooks(repo)),
    };
  },
  homeFiles: (_, mcpServers) => userSettings({ mcpServers }),
  instrument,
  command: ({ binary, prompt, resumes, args = [] }) => ({
    // With a model named, it makes no request of its own to choose one.
    argv: bridged([
      binary,
      ...cli.streamArgs,
      '--model',
      'gemini-2.5-flash',
      '--approval-mode',
      'yolo',
      ...(resumes ? ['--resume', 'latest'] : []),
      ...args,
    ]),
    env: {
      GEMINI_API_KEY: 'dummy',
      GOOGLE_GEMINI_BASE_URL: MODEL_URL,
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      GEMINI_CLI_NO_RELAUNCH: 'true',
    },
    input: prompt,
  }),
  read,
};

export function userSettings(more: Fields): Record<string, string> {
  const settings = {
    security: { auth: { selectedType: 'gemini-api-key' } },
    model: { disableLoopDetection: true },
    privacy: { usageStatisticsEnabled: false },
    ...more,
  };
  return { [SETTINGS]: JSON.stringify(settings) };
}

function read(finished: Finished): Reading {
  const { events, calls, requests } = finished;
  const answers = requests
    .flatMap(({ body }) => body.contents)
    .flatMap((content) => fieldsOf(content).parts)
    .map((part) => fieldsOf(fieldsOf(part).functionResponse));
  const toolCalls = calls.map((call): ToolCall => {
    const { output, error } = fieldsOf(answers.find(({ id }) => id === call.id)?.response);
    const text = textOf(error ?? output);
    return answered(
      call,
      text,
      output === undefined || (call.tool === 'Bash' && /^Exit Code: [1-9]/m.test(text)),
    );
  });
  // A hook's input does not say that it is a subagent's, but it holds the call.
  const subagentOf = ({ tool_name, tool_input }: Fields): string | undefined =>
    calls.find(
      ({ tool, input }) =>
        tool === tool_name && isDeepStrictEqual(input, only(fieldsOf(tool_input), Object.keys(input))),
    )?.subagent;
  return {
    result: events.findLast(({ type }) => type === 'result'),
    output: textOf(events.findLast(({ role }) => role === 'assistant')?.content),
    toolCalls,
    hooks: recordedHooks(finished, subagentOf),
    missingTools: toolCalls.flatMap(({ name, resultText }) =>
      /^Tool ".*" not found/.test(resultText) ? name : [],
    ),
  };
}

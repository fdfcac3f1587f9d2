// Makes a real CLI meet one row's reply, and sees what it does.
import type { Agent } from '../../src/agents/agent.js';
import { USAGE } from '../../src/agents/codex/model-api.js';
import { commonEvent } from '../../src/agents/lookup.js';
import type { Turn } from '../../src/agents/script.js';
import { drive, type Drive, type Driven } from '../../src/harness/driver.js';
import { expandRepeats, markersIn, type Observation, type ReplyRow } from '../../src/testing/reply-rows.js';

interface Trigger extends Partial<Pick<Drive, 'prompts' | 'args' | 'files'>> {
  turns?: Turn[];
  proceeded(driven: Driven): boolean;
}

const requests = ({ model }: Driven, kind = 'main'): number =>
  model.requests.filter((request) => request.kind === kind).length;
const bash = (command: string): Turn[] => [{ tool: 'Bash', input: { command } }];
const SUBAGENT: Turn[] = [
  {
    tool: 'Agent',
    input: { description: 'd', prompt: 'work', subagent_type: 'general-purpose', run_in_background: false },
  },
];

// Codex's subagents run in the background, and a script cannot know which id to wait for.
const SPAWNING: Turn[] = [
  { tool: 'spawn_agent', input: { message: 'work' } },
  ...bash('until [ -e fired ]; do sleep 0.1; done; sleep 1.5'),
];

const TOOL_RAN: Trigger = {
  turns: bash('touch ran'),
  proceeded: ({ files }) => files.stat('ran') !== undefined,
};
const CALLED_AGAIN: Trigger = { turns: bash('echo hello'), proceeded: (driven) => requests(driven) > 1 };
const PROMPTED: Trigger = { proceeded: (driven) => requests(driven) > 0 };

/** How each event is brought about, and what it means there to have gone ahead. */
const TRIGGERS: Record<string, Trigger> = {
  PreToolUse: TOOL_RAN,
  PermissionRequest: TOOL_RAN,
  PostToolUse: CALLED_AGAIN,
  PostToolBatch: CALLED_AGAIN,
  PostToolUseFailure: { ...CALLED_AGAIN, turns: bash('exit 3') },
  UserPromptSubmit: PROMPTED,
  SessionStart: PROMPTED,
  Setup: { ...PROMPTED, args: ['--init'] },
  UserPromptExpansion: { ...PROMPTED, prompts: ['/greet'], files: { '.claude/commands/greet.md': 'Greet.' } },
  SessionEnd: { proceeded: ({ exitCode }) => exitCode === 0 },
  Stop: { proceeded: (driven) => requests(driven) === 1 },
  SubagentStart: { turns: SUBAGENT, proceeded: (driven) => requests(driven, 'subagent') > 0 },
  SubagentStop: { turns: SUBAGENT, proceeded: (driven) => requests(driven, 'subagent') === 1 },
  PreCompact: {
    prompts: ['go', '/compact', 'go'],
    proceeded: (driven) => requests(driven, 'compaction') > 0,
  },
  TaskCompleted: {
    turns: [
      { tool: 'TaskCreate', input: { subject: 't', description: 'd' } },
      { tool: 'TaskUpdate', input: { taskId: '1', status: 'completed' } },
    ],
    proceeded: ({ toolCalls }) => toolCalls[1]?.resultText.startsWith('Updated task') === true,
  },
};

const OWN_TRIGGERS: Record<string, Record<string, Trigger>> = {
  copilot: {
    PostToolUseFailure: { ...CALLED_AGAIN, turns: [{ tool: 'Read', input: { file_path: '/project/none' } }] },
  },
  codex: {
    PermissionRequest: {
      ...TOOL_RAN,
      turns: [
        {
          tool: 'exec_command',
          input: { cmd: 'touch ran', sandbox_permissions: 'require_escalated', justification: 'j' },
        },
      ],
      args: ['--approve-for-me'],
    },
    SubagentStart: { turns: SPAWNING, proceeded: (driven) => requests(driven, 'subagent') > 0 },
    SubagentStop: { turns: SPAWNING, proceeded: (driven) => requests(driven, 'subagent') === 1 },
    PreCompact: {
      turns: bash('true'),
      args: ['-c', `model_auto_compact_token_limit=${USAGE.total_tokens}`],
      proceeded: (driven) => requests(driven, 'compaction') > 0,
    },
  },
};

export async function replayRow(agent: Agent, agentPath: string, row: ReplyRow): Promise<Observation> {
  const { event, setting, hook_config, reply } = row;
  const trigger = OWN_TRIGGERS[agent.name]?.[commonEvent(event)] ?? TRIGGERS[commonEvent(event)];
  if (!trigger) throw new Error(`there is no way to bring about ${event}`);
  const ending = reply.timeout
    ? 'exec sleep 30'
    : reply.signal
      ? `kill -${reply.signal} $$`
      : `exit ${reply.exit_code}`;
  // It replies once. No marker is in its command line, which the model is shown.
  const hook = `[ -e fired ] && exit 0; : > fired; cat reply.out; cat reply.err >&2; ${ending}`;
  const driven = await drive({
    agent,
    agentPath,
    confined: true,
    // Gemini CLI waits for ever on a hook that asks.
    timeoutMs: agent.name === 'gemini' && reply.stdout.includes('"decision":"ask"') ? 20_000 : 60_000,
    prompts: trigger.prompts ?? ['go'],
    script: [...(trigger.turns ?? []), ...Array.from({ length: 3 }, () => ({ text: 'done' }))],
    allowedTools: setting === 'tool not approved' ? [] : undefined,
    args: setting === 'bypassPermissions' ? ['--permission-mode', 'bypassPermissions'] : trigger.args,
    files: {
      ...trigger.files,
      'reply.out': expandRepeats(reply.stdout),
      'reply.err': expandRepeats(reply.stderr),
    },
    settings: {
      hooks: {
        [event]: [
          {
            hooks: [
              {
                type: 'command',
                command: hook,
                timeout: (reply.timeout ? 1 : 30) * (agent.timeoutUnit === 'seconds' ? 1 : 1000),
                ...hook_config,
              },
            ],
          },
        ],
      },
    },
    recordHooks: false,
  });
  if (!driven.files.stat('fired')) throw new Error(`the hook never fired: ${driven.stderr.slice(-300)}`);
  return {
    proceeded: trigger.proceeded(driven),
    model_saw: markersIn(JSON.stringify(driven.model.requests)),
  };
}

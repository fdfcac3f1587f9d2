// Makes the real agent raise an event, and records what it does. Nothing here knows what a reply should lead to.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Agent } from '../../agents/agent.js';
import type { EventRequest } from '../../agents/confirming.js';
import { isToolEvent } from '../../agents/events.js';
import type { Registration } from '../../agents/registration.js';
import { callId, type ModelRequest } from '../../agents/script.js';
import { inCommonNames } from '../../agents/translation.js';
import { fieldsOf, jsonLines, stringsIn, textOf, type Fields } from '../../base/fields.js';
import { shellQuoted } from '../../base/quoting.js';
import { runAgent } from '../../harness/run-agent.js';
import { ScriptedModel } from '../../harness/scripted-model.js';
import type { Ended } from '../../languages/language.js';
import { httpProgram } from '../../play/http.js';
import { DEFAULT_TIMEOUT_MS } from '../../play/plan.js';
import { writesBetween } from '../../play/writes.js';
import { inProject } from '../../project/command-paths.js';
import { onPipes } from '../../sandbox/launcher.js';
import { programsOf } from '../../sandbox/spec.js';
import type { Workspace } from '../../sandbox/workspace.js';
import { writeAll } from '../../sandbox/write-files.js';
import { CLI_TIMEOUT_MS, type AgentWorkspace, type Judge } from './agent-workspace.js';
import { filesNamedBy, prepareCall } from './call-files.js';
import type { PredictedCall, Prediction } from './prediction.js';
import { HOOK_ENDED, RELAY_SOCKET, shellOutput, WITNESS_LOG } from './programs.js';
import { relayServer } from './relay-server.js';

/** One start of the hook by the agent. */
export interface HookStart {
  input: Fields;
  /** Absent if the agent ended it first. */
  ended?: Ended;
}

export interface Observation {
  /** The input of the event; absent if the agent did not raise it. */
  raised?: Fields;
  /** It ran a turn, and called no hook at all, not even hookgold's own. */
  areHooksOff: boolean;
  starts: HookStart[];
  /** For a tool call: the arguments that it was carried out with, if it was, and who decided that. */
  ranWith?: Fields;
  decidedBy?: 'hook' | 'rule' | 'other';
  /** The kinds of the requests to the model that followed. */
  followedBy: ModelRequest['kind'][];
  /** The text that those requests were the first to hold. */
  told: string;
  /** The files that the run made, changed or deleted. */
  changed: string[];
  /** Whether the tool's call names this file, and so may have changed it. */
  isOfCall: (path: string) => boolean;
  /** What the CLI last said, for a message. */
  said: string;
}

interface Request extends ModelRequest {
  /** How many events had been raised when it came. */
  seen: number;
  /** The call that its answer made, and the id that the call got. */
  call?: number;
  id: string;
}

const SETTLE_MS = 3000;
// No turn of the model follows these, so it cannot be the one to wait.
const LAST_EVENTS = ['Stop', 'PreCompact', 'PostCompact'];

/** One run of the CLI, for one call of a case or for several tool calls. A string says why there is none. */
export async function observe(
  judge: Judge,
  lent: AgentWorkspace,
  { registrations, plan: { settings } }: Prediction,
  calls: [PredictedCall, ...PredictedCall[]],
  resumes: boolean,
): Promise<Observation[] | string> {
  const { agent, binary, session } = judge;
  const { workspace, programs } = lent;
  const [first, ...others] = calls;
  const { event, stated } = first;
  const isApproved = needsNoAsking(first);
  const inputs: EventRequest['inputs'] = [
    inPlace(workspace, first.input),
    ...others.map(({ input }) => inPlace(workspace, input)),
  ];
  const plan = agent.confirming.plan({
    event,
    inputs,
    stated,
    registrations,
    decision: first.finished.outcome?.decision,
    isApproved,
    programs,
  });
  if (typeof plan === 'string') return plan;
  const refusal = isToolEvent(event)
    ? calls.map((call) => prepareCall(workspace, call, session.sandbox.confined)).find(Boolean)
    : undefined;
  if (refusal) return refusal;
  writeAll(
    workspace.folders.project,
    Object.entries(plan.files ?? {}).filter(([path]) => !workspace.files.stat(path)),
  );

  const witnessed = [event, 'SessionStart', 'PermissionRequest', 'PostToolUse', 'PostToolUseFailure'].filter(
    (name) => agent.events.includes(name),
  );
  // A hook in the background would be cut off by the end of the run, which in a real session is far away.
  const isInBackground = registrations.some(({ async }) => async);
  const setUp = await lent.setUp(
    witnessed,
    {
      approves: isApproved,
      blocksFirst: stated.stop_hook_active === true ? event : undefined,
      holds: isInBackground && LAST_EVENTS.includes(event) ? { event, ms: SETTLE_MS } : undefined,
    },
    plan.servers,
  );
  const witnesses = (): Fields[] =>
    workspace.files.stat(WITNESS_LOG)?.kind === 'file'
      ? jsonLines(workspace.files.read(WITNESS_LOG).toString()).map((input) => inCommonNames(agent, input))
      : [];

  const existing = workspace.files.fingerprints();
  const requests: Request[] = [];
  const starts: (HookStart & { call: number; line: string })[] = [];
  const running = new Set<Promise<void>>();
  const turns = { main: [...(plan.turns ?? [])], subagent: [...(plan.subagentTurns ?? [])] };
  const caller = plan.subagentTurns?.some(({ call }) => call !== undefined) ? 'subagent' : 'main';
  let current: number | undefined;
  const awaitsText =
    isInBackground &&
    !LAST_EVENTS.includes(event) &&
    calls.some(({ finished }) => finished.outcome?.modelSees.length);
  let idleTurns = awaitsText ? 2 : 0;
  const model = new ScriptedModel([], async (request, id) => {
    const { kind, body } = request;
    const seen = witnesses().length;
    const next = kind === 'main' || kind === 'subagent' ? turns[kind].shift() : undefined;
    requests.push({ ...request, seen, call: next?.call, id: callId(id, 0) });
    if (kind === caller) current = next?.call;
    if (next?.call !== undefined)
      writeAll(programsOf(workspace.folders), [['output', outputFor(event, inputs[next.call] ?? {})]]);
    if (next) return typeof next.turn === 'function' ? next.turn(body) : next.turn;
    if (kind !== 'main' && kind !== 'subagent') return undefined;
    if (isInBackground)
      await sleep(300).then(() =>
        Promise.race([Promise.all(running), sleep(SETTLE_MS, undefined, { ref: false })]),
      );
    // The agent hands on an async hook's text with its next request, so there must be one after the hook has ended.
    if (idleTurns-- > 0) return sleep(300, { tool: 'hookgold_wait', input: {} });
    return { text: 'Done.' };
  });

  const relay = relayServer(running, (argv, sent, names) => {
    const input = inCommonNames(agent, sent);
    // A hook in the background may start after the model has moved on.
    const asking = requests.find(({ id }) => id === input.tool_use_id);
    const call = isToolEvent(event) ? (asking ? asking.call : current) : 0;
    const line = JSON.stringify(argv);
    if (
      call === undefined ||
      !isTheEvent(agent, calls[call] ?? first, input) ||
      starts.some((start) => start.call === call && start.line === line)
    )
      return undefined;
    const start = { call, line, input: outOfPlace(workspace, input) };
    starts.push(start);
    const words = argv.map((word) => (session.sandbox.confined ? inProject(session.root, word) : word));
    const env = workspace.variablesFor({ ...settings.env });
    return {
      argv: agent.stdio === 'pipe' ? onPipes(words) : words,
      env: Object.fromEntries(Object.entries(env).map(([name, value]) => [name, workspace.actual(value)])),
      unset: names.filter((name) => agent.confirming.ownEnvironment.test(name)),
      onEnd(ended) {
        Object.assign(start, { ended: outOfPlace(workspace, ended) });
        if (isInBackground) writeAll(programsOf(workspace.folders), [[HOOK_ENDED, 'yes']]);
      },
    };
  });

  const served = first.finished.launch.registration?.served && first.finished.launch.registration;
  if (served)
    writeAll(programsOf(workspace.folders), [['served', besideServer(workspace, first, served, binary)]]);

  const { exit, events, stderr } = await runAgent(workspace, {
    agent,
    binary: served ? `${programs}/served` : binary,
    model,
    resumes,
    script: [],
    allowedTools: [],
    sessionId:
      /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/.test(textOf(stated.session_id)) && !resumes
        ? textOf(stated.session_id)
        : undefined,
    prompts: plan.prompts ?? ['go'],
    args: [...setUp.args, ...(plan.args ?? [])],
    env: setUp.env,
    confined: session.sandbox.confined,
    timeoutMs: CLI_TIMEOUT_MS + calls.length * (settings.timeout_ms ?? DEFAULT_TIMEOUT_MS),
    servers: { [RELAY_SOCKET]: relay },
  });
  if (exit.kind !== 'exited')
    return `${agent.title} did not finish: ${exit.kind === 'not-started' ? exit.cause : exit.kind}`;

  const all = witnesses();
  const raised = all.find((input) => isTheEvent(agent, first, input));
  for (const ended of served && raised ? (agent.http?.answersIn(events, event).slice(0, 1) ?? []) : [])
    starts.push({
      call: 0,
      line: '',
      input: outOfPlace(workspace, raised ?? {}),
      ended: outOfPlace(workspace, ended),
    });
  const failure = events
    .flatMap((line) => agent.stream.parse(line))
    .findLast((each) => each.type === 'error' || (each.type === 'tool_call_result' && each.isError));
  const said = workspace.places(
    (failure && ('message' in failure ? failure.message : 'text' in failure && failure.text)) ||
      stderr.trim(),
  );
  const changed = writesBetween(existing, workspace.files.fingerprints());
  return calls.map((call, index): Observation => {
    const asked = requests.findIndex((request) => request.call === index);
    const until = requests.find((request, position) => position > asked && request.kind === caller)?.seen;
    const [from, to] = isToolEvent(event)
      ? asked < 0
        ? [0, 0]
        : [requests[asked]?.seen ?? 0, until]
      : [0, undefined];
    const during = all.slice(from, to);
    const position = during.findIndex((input) => isTheEvent(agent, call, input));
    const later = requests.filter(({ seen }) => position >= 0 && seen > from + position);
    const earlier = requests.slice(0, requests.length - later.length);
    // Of several calls in one run, each has only the request that follows it.
    const own = calls.length > 1 ? later.slice(0, 1) : later;
    const ran = during.find(
      ({ hook_event_name, tool_name }) =>
        textOf(hook_event_name).startsWith('PostToolUse') && tool_name === call.input.tool_name,
    );
    return {
      raised: during[position],
      areHooksOff: all.length === 0 && requests.length > 0,
      starts: starts.filter((start) => start.call === index),
      ranWith: ran && fieldsOf(ran.tool_input),
      decidedBy: agent.confirming.decidedBy?.(events, requests[asked]?.id ?? ''),
      followedBy: later.map(({ kind }) => kind),
      told: workspace.places(newText(agent, own, earlier)),
      changed,
      isOfCall: (path) => [ran, call.input].some((each) => filesNamedBy(each ?? {}).includes(path)),
      said,
    };
  });
}

// A script that starts the hook's server, and then the agent beside it.
function besideServer(
  workspace: Workspace,
  { finished: { launch, settings } }: PredictedCall,
  registration: Registration,
  binary: string,
): string {
  const beside = inPlace(workspace, {
    serve: ['/bin/sh', '-c', registration.command],
    env: workspace.variablesFor(launch.env),
  });
  const program = httpProgram(registration, { listenMs: settings.timeout_ms ?? DEFAULT_TIMEOUT_MS, beside });
  return `#!/bin/sh\nexec ${[...program, binary].map(shellQuoted).join(' ')} "$@"\n`;
}

/** Where the case is about approval, the call must need one. */
export function needsNoAsking({ event, finished }: PredictedCall): boolean {
  return event !== 'PermissionRequest' && finished.outcome?.decision !== 'allow';
}

// A run raises other events too, and some more than once.
function isTheEvent(agent: Agent, { event, input: wanted }: PredictedCall, input: Fields): boolean {
  const subject = agent.matcherSubject(event);
  const field =
    subject?.kind === 'field' && (event === 'SessionStart' || isToolEvent(event) || wanted.reason === 'clear')
      ? subject.field
      : '';
  return (
    input.hook_event_name === event &&
    input[field] === wanted[field] &&
    input.stop_hook_active === wanted.stop_hook_active
  );
}

function outputFor(event: string, { tool_response: response, error }: Fields): string {
  const [, code = '1', text = ''] = /^(?:Exit code (\d+)\n?)?([^]*)$/.exec(textOf(error)) ?? [];
  if (event === 'PostToolUseFailure') return shellOutput(text, Number(code));
  return shellOutput(
    textOf(response) || textOf(fieldsOf(response).stdout) + textOf(fieldsOf(response).stderr),
    0,
  );
}

// Each request repeats the conversation, so a text is new where it stands more often than before.
function newText(agent: Agent, requests: ModelRequest[], earlier: ModelRequest[]): string {
  const textsOf = ({ body }: ModelRequest): string[] => stringsIn(agent.cli.modelApi.toldParts(body));
  return requests
    .flatMap((request) => {
      const before = earlier
        .filter(({ kind }) => kind === request.kind)
        .slice(-1)
        .flatMap(textsOf);
      return textsOf(request).filter(
        (text) => !before.includes(text) || before.splice(before.indexOf(text), 1).length === 0,
      );
    })
    .join('\n');
}

function inPlace<Value>({ actual }: Workspace, value: Value): Value {
  return JSON.parse(actual(JSON.stringify(value)));
}

function outOfPlace<Value>({ places }: Workspace, value: Value): Value {
  return JSON.parse(places(JSON.stringify(value)));
}

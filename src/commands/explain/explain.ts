import type { Agent } from '../../agents/agent.js';
import { guessEvent } from '../../agents/events.js';
import { nameOf, commonEvent } from '../../agents/lookup.js';
import { listensTo, calledFor, fires } from '../../agents/matcher.js';
import { describeFault, type Source, type Declared, type PermissionRule } from '../../agents/registration.js';
import type { Decision } from '../../agents/reply.js';
import { textOf, type Fields } from '../../base/fields.js';
import { UserError } from '../../base/user-error.js';
import { findRoot } from '../../corpus/layout.js';
import { commandOf, withToolInput } from '../../findings/commands.js';
import { unreadSettings } from '../../findings/unjudged.js';
import { simpleCommands } from '../../languages/shell/command-line.js';
import { commonAgent } from '../../project/hook-agent.js';
import { loadProject, allHooks, type Project } from '../../project/project.js';
import { crashIn } from '../../runner/crash.js';
import { playRegistered, decisionOf } from '../../runner/in-tree.js';
import { requireOptions, CHECK_OPTIONS } from '../../runner/option-shapes.js';
import { chosenAgent } from '../../runner/options.js';
import type { Played } from '../../runner/play.js';
import { withSession } from '../../runner/session.js';
import { filesOfCall, withSubjectOf } from '../author/draft.js';
import { INPUT_CHOICE, sampleInput, asSent } from '../author/sample-input.js';
import type { ExplainOptions, Explained, ExplainedHook } from './result.js';

const WEIGHTIEST_FIRST: Decision[] = ['block', 'defer', 'ask', 'halt', 'allow'];
const OF_RULES = { deny: 'block', ask: 'ask', allow: 'allow' } as const;

/** What happens if the agent meets this input? It asks every hook that is registered for the event, and the permission rules. */
export async function explain(options: ExplainOptions = {}): Promise<Explained> {
  requireOptions('explain', options, { ...CHECK_OPTIONS, ...INPUT_CHOICE });
  const { bash, event: named, tool, prompt, file, content, from } = options;
  if ((bash ?? named ?? tool ?? prompt ?? file ?? content ?? from) === undefined)
    throw new UserError('explain needs an input', {
      hint: "Give one, as in: hookgold explain --bash 'git push'",
    });
  const project = loadProject(findRoot(options.root), { chosen: [chosenAgent(options)] });
  const { registry } = project;
  const agent = chosenAgent(options) ?? commonAgent(allHooks(project));
  const common = sampleInput([], agent, options, () => 'PreToolUse');
  const event = textOf(common.hook_event_name) || ((named && commonEvent(named)) ?? guessEvent(common, []));
  if (event === undefined) throw new UserError('the input names no event', { hint: 'Add --event.' });
  const input = asSent(agent, { ...common, hook_event_name: event });
  const isOwn = ({ source }: { source: Source }): boolean => agent.name === source.agent;
  const registered = registry.registrations.filter((each) => isOwn(each) && listensTo(agent, each, event));
  const called = calledFor(
    agent,
    registered.filter(({ isDropped, source }) => !isDropped && !source.scope),
    event,
    input,
  );

  const replies = await withSession(project, options, undefined, (session) =>
    session.each(registered, async (registration): Promise<ExplainedHook & { updated?: Fields }> => {
      const hook = allHooks(project).find(({ registrations }) => registrations.includes(registration));
      const about = { hook: hook?.name ?? registration.command, file: registration.source.file };
      if (!hook || !called.includes(registration))
        return {
          ...about,
          fires: false,
          reason:
            whyNot(project, agent, registration, input) ??
            'the same command is registered again later, and runs once',
        };
      const draft = { input, settings: {}, files: filesOfCall(event, common, content) };
      const played = await withSubjectOf(draft, (subject) =>
        playRegistered({ project, session }, hook, agent, registration, subject),
      );
      return { ...about, fires: true, ...replyOf(played) };
    }),
  );
  const others = registry.others
    .filter((each) => isOwn(each) && each.event === event)
    .map((other): ExplainedHook => {
      const reason = whyNot(project, agent, other, input);
      return {
        hook: textOf(other.fields.type),
        file: other.source.file,
        fires: !reason,
        reason: reason ?? 'it is no command, so hookgold cannot tell its reply',
      };
    });

  const call = {
    ...input,
    tool_input: replies.findLast(({ updated }) => updated)?.updated ?? input.tool_input,
  };
  const rules = event === 'PreToolUse' ? matchingRules(agent, registry.permissions.filter(isOwn), call) : [];
  const decisions = [...replies.map(({ decision }) => decision), ...rules.map(({ kind }) => OF_RULES[kind])];
  return {
    version: 1,
    agent: nameOf(agent),
    event,
    decision: WEIGHTIEST_FIRST.find((decision) => decisions.includes(decision)) ?? 'none',
    hooks: [
      ...replies.map((each) => {
        const { updated: _, ...reply } = each;
        return reply;
      }),
      ...others,
    ],
    rules: rules.map(({ kind, rule, source }) => ({ kind, rule, file: source.file })),
    unjudged: [
      ...unreadSettings(project),
      ...registry.unjudged.filter((each) => each.type !== 'settings' && (each.event ?? event) === event),
    ],
  };
}

function whyNot({ registry }: Project, agent: Agent, hook: Declared, input: Fields): string | undefined {
  const { source, matcher, isDropped } = hook;
  if (isDropped) {
    const fault = registry.faults.find((each) => each.source.file === source.file) ?? registry.faults[0];
    return `the agent does not load it${fault ? `: ${describeFault(fault)}` : ''}`;
  }
  if (!fires(agent, { ...hook, if: undefined }, input))
    return `its matcher ${JSON.stringify(matcher)} does not match`;
  if (!fires(agent, hook, input)) return `its "if" ${JSON.stringify(hook.if)} does not hold`;
  return source.scope && `it runs only once the ${source.scope.kind} ${source.scope.name} is invoked`;
}

function replyOf(played: Played): Partial<ExplainedHook> & { updated?: Fields } {
  const { finished, exit } = played.calls[0] ?? {};
  const { why, modelSees = [], updatedInput } = finished?.outcome ?? {};
  const failure = played.failures[0] ?? crashIn(played.calls);
  return {
    decision: decisionOf(played),
    reason: failure?.message ?? why,
    ...(modelSees.length > 0 && { model_sees: modelSees.join('\n') }),
    ...(exit && { duration_ms: Math.round(exit.elapsedMs) }),
    ...(updatedInput && { updated: updatedInput }),
  };
}

// One command of a line is enough to deny it, and every one must be allowed.
function matchingRules(agent: Agent, rules: PermissionRule[], call: Fields): PermissionRule[] {
  const covers = ({ rule }: PermissionRule, each: Fields): boolean =>
    agent.conditions?.covers(rule, each) === true;
  const parts = simpleCommands(commandOf(call)).map((words) =>
    withToolInput(call, { command: words.map(({ text }) => text).join(' ') }),
  );
  const isAllowed = parts.every((part) => rules.some((each) => each.kind === 'allow' && covers(each, part)));
  return rules.filter((each) => covers(each, call) && (each.kind !== 'allow' || isAllowed));
}

import { guessEvent } from '../../agents/events.js';
import { nameOf, commonEvent } from '../../agents/lookup.js';
import { describeFault, type Declared } from '../../agents/registration.js';
import { textOf } from '../../base/fields.js';
import { FLAG, TEXT } from '../../base/shape.js';
import { UserError } from '../../base/user-error.js';
import { withState } from '../../corpus/state.js';
import { filesOfCall, INPUT_CHOICE, sampleInput, withRealFields } from '../../events/from-flags.js';
import { unjudged, unreadSettings } from '../../findings/unjudged.js';
import { askAll } from '../../play/ask-all.js';
import { crashIn } from '../../play/crash.js';
import { requireOptions, CHECK_OPTIONS } from '../../play/option-shapes.js';
import { chosenAgent } from '../../play/options.js';
import { altered, playOfCase } from '../../play/plan.js';
import type { Played } from '../../play/result.js';
import { missOf, ownedBy, type SkipCause } from '../../play/route.js';
import { withSession } from '../../play/session.js';
import { commonAgent } from '../../project/hook-agent.js';
import type { Hook } from '../../project/hook.js';
import { withProject } from '../../project/personal.js';
import { everyHook, type Project } from '../../project/project.js';
import { textOfHook } from '../../project/users.js';
import type { ExplainOptions, Explained, ExplainedHook } from './result.js';

const ASKS_GIT =
  /(?:\$\(|[([]\s*["'`])git\b[^\n|]{0,40}?\b(?:branch|status|diff|symbolic-ref|rev-parse\W+abbrev-ref|stash|log)\b/;
const NO_GIT = 'it asks git, and the sandbox has no git repository unless --state makes one';

/** What happens if the agent meets this input? It asks every hook that is registered for the event, and the permission rules. */
export async function explain(options: ExplainOptions = {}): Promise<Explained> {
  requireOptions('explain', options, { ...CHECK_OPTIONS, ...INPUT_CHOICE, state: TEXT, user: FLAG });
  const { bash, event: named, tool, prompt, file, content, from } = options;
  if ((bash ?? named ?? tool ?? prompt ?? file ?? content ?? from) === undefined)
    throw new UserError('explain needs an input', {
      hint: "Give one, as in: hookgold explain --bash 'git push'",
    });
  return withProject(options, (load) => explainIn(load({ chosen: [chosenAgent(options)] }), options));
}

async function explainIn(project: Project, options: ExplainOptions): Promise<Explained> {
  const { event: named, content } = options;
  const { registry } = project;
  const agent = chosenAgent(options) ?? commonAgent(everyHook(project));
  const common = sampleInput([], agent, options, () => 'PreToolUse');
  const event = textOf(common.hook_event_name) || ((named && commonEvent(named)) ?? guessEvent(common, []));
  if (event === undefined) throw new UserError('the input names no event', { hint: 'Add --event.' });
  const input = withRealFields(agent, { ...common, hook_event_name: event });
  const state = withState(project.root, options.state, {});
  const files = filesOfCall(event, common, content);
  const stated = {
    calls: [{ input: { json: input } }],
    settings: { agent: agent.name },
    ...state,
    fixture: Object.keys(files).length > 0 ? [files, ...(state.fixture ?? [])] : state.fixture,
  };
  const sees = { wholeRepository: options.state === undefined };
  const { asked, refusal, decision, rules } = await withSession(project, options, undefined, (session) =>
    askAll(session, agent, input, (hook) => altered(playOfCase(hook, stated), { sees })),
  );
  const refused =
    refusal && `the deny rule ${JSON.stringify(refusal.rule)} refuses the call before any hook is asked`;
  const lacksGit = (hook: Hook | undefined): boolean =>
    hook !== undefined &&
    options.state === undefined &&
    ASKS_GIT.test(textOfHook(hook.personal?.root ?? project.root, hook));
  const commands = asked.map(({ hook, registration, skipped, played }) => ({
    hook: hook?.name ?? registration.command,
    file: registration.source.file,
    fires: played !== undefined,
    ...(played
      ? replyOf(played, lacksGit(hook))
      : { reason: whyNot(project, registration, skipped) ?? refused }),
  }));
  const others = ownedBy(agent, registry.others)
    .filter((each) => each.event === event && !asked.some(({ registration }) => registration.served === each))
    .map((other): ExplainedHook => {
      const reason =
        whyNot(project, other, other.isDropped ? 'dropped' : missOf(agent, other, input)) ?? refused;
      return {
        hook: textOf(other.fields.type),
        file: other.source.file,
        fires: !reason,
        reason: reason ?? 'it is no command, so hookgold cannot tell its reply',
      };
    });

  return {
    version: 1,
    agent: nameOf(agent),
    event,
    decision,
    hooks: [...commands, ...others],
    rules: rules.map(({ kind, rule, source }) => ({ kind, rule, file: source.file })),
    unjudged: [
      ...unreadSettings(project),
      ...registry.unjudged.filter((each) => each.type !== 'settings' && (each.event ?? event) === event),
      ...asked.flatMap(({ registration, played }) =>
        played?.effect.decision === 'unknown'
          ? unjudged(registration, played.why)
          : played?.last?.stderr.includes('not a git repository')
            ? unjudged(registration, NO_GIT)
            : [],
      ),
    ],
  };
}

function whyNot({ registry }: Project, hook: Declared, cause: SkipCause | undefined): string | undefined {
  const { source, matcher } = hook;
  const fault = registry.faults.find((each) => each.source.file === source.file) ?? registry.faults[0];
  const reasons: Partial<Record<SkipCause, string>> = {
    dropped: `the agent does not load it${fault ? `: ${describeFault(fault)}` : ''}`,
    matcher: `its matcher ${JSON.stringify(matcher)} does not match`,
    if: `its "if" ${JSON.stringify(hook.if)} does not hold`,
    replaced: 'the same command is registered again later, and runs once',
    'other-shell': 'it is written for PowerShell, which Linux and macOS lack',
  };
  if (cause) return reasons[cause];
  return source.scope && `it runs only once the ${source.scope.kind} ${source.scope.name} is invoked`;
}

function replyOf(played: Played, lacksGit = false): Partial<ExplainedHook> {
  const [{ decision }, [result], [failure]] = [played.effect, played.results, played.failures];
  const { why, modelSees = [], updatedInput } = played.last?.outcome ?? {};
  return {
    ...(decision !== 'unknown' && { decision }),
    reason:
      [(failure ?? crashIn(played))?.message ?? why ?? [], lacksGit && decision === 'none' ? NO_GIT : []]
        .flat()
        .join('; ') || undefined,
    ...(modelSees.length > 0 && { model_sees: modelSees.join('\n') }),
    ...(updatedInput && { updated_input: updatedInput }),
    ...(result && {
      duration_ms: Math.round(result.elapsedMs),
      exit_code: result.code,
      stdout: result.stdout,
      stderr: result.stderr,
    }),
  };
}

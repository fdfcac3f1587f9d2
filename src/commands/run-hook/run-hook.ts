import type { Decision } from '../../agents/reply.js';
import { isFields, only } from '../../base/fields.js';
import { NUMBER, OBJECT, TEXTS, TEXT, type Kind } from '../../base/shape.js';
import { UserError } from '../../base/user-error.js';
import type { InputChoice } from '../../corpus/formats.js';
import { findRoot } from '../../corpus/layout.js';
import type { StatedCall } from '../../corpus/load-case.js';
import { readSettings } from '../../corpus/settings.js';
import { withState } from '../../corpus/state.js';
import { INPUT_FLAGS } from '../../events/from-flags.js';
import { CHECK_OPTIONS, requireOptions } from '../../play/option-shapes.js';
import { agentSetting, chosenAgent, type CheckOptions } from '../../play/options.js';
import { playOfCase } from '../../play/plan.js';
import { play } from '../../play/play.js';
import { withSession } from '../../play/session.js';
import { writesBetween } from '../../play/writes.js';
import { loadProject, requireHook } from '../../project/project.js';

export interface RunHookOptions extends Omit<CheckOptions, 'jobs'>, Omit<InputChoice, 'from'> {
  hook: string;
  /** The whole event. A string is sent byte for byte. */
  input?: Record<string, unknown> | string;
  env?: Record<string, string>;
  /** The name of a folder in .harness-evals/states. */
  state?: string;
  /** These are as in case.json. */
  include?: string[];
  hide?: string[];
  clock?: string;
  timeout_ms?: number;
}

/** What a hook did with one event. */
export interface HookReply {
  /** What the agent does with the reply. Absent if the event is not known, or was not measured. */
  decision?: Decision;
  exit_code: number;
  stdout: string;
  stderr: string;
  /** The hook's text that reaches the model. */
  model_sees: string;
  /** The text of each file that it made or changed, by its path from the working directory or from `~/`. Caches and `.git` are left out. */
  files: Record<string, string>;
}

const INPUT: Kind = { wanted: 'an object or a string', fits: (value) => isFields(value) || TEXT.fits(value) };
const SETTINGS = { env: OBJECT, include: TEXTS, hide: TEXTS, clock: TEXT, timeout_ms: NUMBER };

/** Plays one event as a case would. It rejects if the hook cannot start or does not end, so that no test passes by that. */
export async function runHook(options: RunHookOptions): Promise<HookReply> {
  const { jobs: _, ...shared } = CHECK_OPTIONS;
  const own = { hook: TEXT, input: INPUT, state: TEXT, ...SETTINGS };
  requireOptions('runHook', options, { ...shared, ...INPUT_FLAGS, ...own }, ['hook']);
  const project = loadProject(findRoot(options.root), { chosen: [chosenAgent(options)] });
  const hook = requireHook(project, options.hook);
  const value = {
    ...only({ ...options }, Object.keys(SETTINGS)),
    event: options.input === undefined ? undefined : options.event,
    ...agentSetting(options),
  };
  const settings = readSettings(project.root, 'case', {
    value: JSON.parse(JSON.stringify(value)),
    locate: () => ({ file: '' }),
  });
  const plan = playOfCase(hook, {
    calls: [{ input: inputOf(options) }],
    settings,
    ...withState(project.root, options.state, {}),
  });

  let written: [string, string][] = [];
  const { last, failures } = await withSession(project, options, undefined, (session) =>
    play(session, plan, ({ before, files }) => {
      written = writesBetween(before, files.fingerprints())
        .filter((path) => files.stat(path)?.kind === 'file')
        .map((path) => [path, files.read(path).toString()]);
    }),
  );
  if (!last) throw new UserError(`${hook.name}: ${failures[0]?.message}`, { hint: failures[0]?.hint });
  const { outcome, code, stdout, stderr } = last;
  return {
    decision: outcome?.decision,
    exit_code: code,
    stdout,
    stderr,
    model_sees: outcome?.modelSees.join('\n') ?? '',
    files: Object.fromEntries(written),
  };
}

function inputOf({ input, ...options }: RunHookOptions): StatedCall['input'] {
  const flags = only(options, Object.keys(INPUT_FLAGS));
  if (input === undefined) return { flags };
  const other = Object.keys(flags).find((key) => key !== 'event' && flags[key] !== undefined);
  if (other !== undefined) throw new UserError(`"input" is the whole input, and cannot go with "${other}"`);
  return typeof input === 'string' ? { raw: Buffer.from(input) } : { json: input };
}

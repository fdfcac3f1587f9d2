import { existsSync } from 'node:fs';
import { isFields, type Fields } from '../../base/fields.js';
import { readJson } from '../../base/json.js';
import { TEXT } from '../../base/shape.js';
import { UserError } from '../../base/user-error.js';
import type { Expected, Settings } from '../../corpus/formats.js';
import { findRoot } from '../../corpus/layout.js';
import { writeCase } from '../../corpus/write-case.js';
import { findingsOfCalls } from '../../findings/apply.js';
import { distinct, type Finding } from '../../findings/finding.js';
import { agentOfNewCase } from '../../project/hook-agent.js';
import type { Hook } from '../../project/hook.js';
import { loadProject, requireHook } from '../../project/project.js';
import { finishedCalls } from '../../runner/attempt.js';
import { crashIn } from '../../runner/crash.js';
import { requireOptions, SESSION_OPTIONS } from '../../runner/option-shapes.js';
import type { SessionOptions } from '../../runner/options.js';
import { play, type Session } from '../../runner/play.js';
import { withSession } from '../../runner/session.js';
import { agreed, record } from './record.js';
import { requireEvent, sampleInput, type InputChoice } from './sample-input.js';

export interface NewCaseOptions extends SessionOptions {
  hook: string;
  name: string;
  /** A command for the Bash tool. It is only ever data. */
  bash?: string;
  event?: string;
  tool?: string;
  /** A file that holds the input, such as a captured event. */
  from?: string;
}

/** What `hookgold new --json` prints. */
export interface NewCase {
  version: 1;
  /** The case's folder, from the root. */
  path: string;
  expected: Expected;
  findings: Finding[];
}

/** Writes a realistic input, runs the hook on it, and records what it did as the expectation. */
export async function newCase(options: NewCaseOptions): Promise<NewCase> {
  const shape = {
    ...SESSION_OPTIONS,
    hook: TEXT,
    name: TEXT,
    from: TEXT,
    bash: TEXT,
    tool: TEXT,
    event: TEXT,
  };
  requireOptions('newCase', options, shape, ['hook', 'name']);
  const { name, from, bash, tool, event } = options;
  for (const text of [options.hook, name]) {
    if (!/^[^./\\\p{Cc}][^/\\\p{Cc}]{0,200}$/u.test(text) || /\.jsonl?$/.test(text))
      throw new UserError(`${JSON.stringify(text)} cannot be the name of a folder here`);
  }
  if (from !== undefined && (bash ?? tool) !== undefined)
    throw new UserError('--from gives the whole input, and cannot go with --bash or --tool');
  const project = loadProject(findRoot(options.root));
  const hook = requireHook(project, options.hook);
  if (hook.cases.some((entry) => entry.name === name))
    throw new UserError(`the case ${hook.name}/${name} exists already`, {
      hint: 'Choose another name, or record it again with `hookgold run --update`.',
    });
  if (event !== undefined) requireEvent(event);
  const given = from === undefined ? undefined : readGiven(from);
  return withSession(project, options, undefined, (session) =>
    recordCase(session, hook, name, options, given),
  );
}

function readGiven(file: string): Fields {
  if (!existsSync(file)) throw new UserError('does not exist', { location: { file } });
  const { value, locate } = readJson(file.startsWith('/') ? '/' : process.cwd(), file);
  if (!isFields(value)) throw new UserError('must hold a JSON object', { location: locate([]) });
  return value;
}

export async function recordCase(
  session: Session,
  hook: Hook,
  name: string,
  choice: InputChoice,
  given?: Fields,
): Promise<NewCase> {
  const settings: Settings = {
    ...agentOfNewCase(hook, hook.agent),
    ...(given &&
      choice.event !== undefined &&
      given.hook_event_name === undefined && { event: choice.event }),
  };
  const json = given ?? sampleInput(hook, hook.agent, choice);
  const recordings: Expected[] = [];
  const findings: Finding[] = [];
  // What differs between two runs, such as a time, is left out.
  while (recordings.length < 2) {
    const played = await play(
      session,
      hook,
      { calls: [{ input: { json } }], settings },
      { observe: (observed, planned) => void recordings.push(record(observed, planned)) },
    );
    const failure = crashIn(played.calls) ?? played.failures[0];
    if (failure)
      throw new UserError(`${hook.name} was not recorded: ${failure.message}`, { hint: failure.hint });
    const place = { hook: hook.name, case: name, ignored: played.settings.ignore_findings };
    findings.push(...(await findingsOfCalls(finishedCalls(played.calls), place)));
  }
  const expected = agreed(recordings[0], recordings[1]);
  if (expected?.exit_code === undefined)
    throw new UserError(`${hook.name} was not recorded: two runs gave different exit codes`);

  const files = {
    'input.json': json,
    'expected.json': expected,
    ...(Object.keys(settings).length > 0 && { 'case.json': settings }),
  };
  const path = writeCase(session.root, `${hook.name}/${name}`, files);
  return { version: 1, path, expected, findings: distinct(findings) };
}

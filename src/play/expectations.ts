// Every key of expected.json, and how it is checked.
import type { Agent } from '../agents/agent.js';
import type { Outcome } from '../agents/reply.js';
import { lookUp } from '../base/fields.js';
import type { JsonPath } from '../base/json.js';
import { located, UserError } from '../base/user-error.js';
import type { ExpectedFile } from '../corpus/formats.js';
import type { Expectation } from '../corpus/load-case.js';
import { mismatch, type Failure } from '../match/failure.js';
import { type FileView, insidePath, matchExpectFile, matchFiles, matchWrites } from '../match/files.js';
import { compileJsonSubset } from '../match/json-subset.js';
import { compileForbidden, compilePattern, type Pattern } from '../match/pattern.js';
import { matchText, rejectText } from '../match/text.js';
import type { Leftovers } from '../sandbox/leftovers.js';

/** What one call of a hook did. */
export interface Observed {
  code: number;
  stdout: Buffer;
  stderr: Buffer;
  outcome: Outcome | undefined;
  /** For an async hook, what would have come of its reply if the agent had waited. */
  awaited?: Outcome;
  files: FileView & Pick<Leftovers, 'fingerprints' | 'hasTemporary'>;
  /** The files' fingerprints before the call, if the case has `writes_only`. */
  before: Map<string, string>;
}

const REACHES_MODEL =
  "The model gets a block's reason (not on prompt events), additionalContext, and on SessionStart and prompt events plain stdout.";

export type Check = (observed: Observed) => Failure[] | Promise<Failure[]>;

interface Context {
  agent: Agent;
  event: string | undefined;
  /** Runs `compile`, and places its error at a part of this key's value. */
  at: <T>(path: JsonPath, compile: () => T | Promise<T>) => Promise<T>;
}

interface Entry<Value> {
  /** Which of a result's `*_match` fields it counts towards. A `file` expectation keeps the case's files on disk. */
  about?: 'stdout' | 'stderr' | 'file';
  /** Its name in a report. Default: the key, with spaces. */
  label?: string;
  /** Null is a value to match here, and elsewhere means that nothing is expected. */
  takesNull?: true;
  compile: (value: Value, context: Context) => Promise<Check | Check[]>;
}

type Key = Exclude<keyof ExpectedFile, '$schema' | 'description'>;

/** A key of `ExpectedFile` that has no entry here does not compile. Failures are reported in this order. */
const EXPECTATIONS: { [Name in Key]: Entry<NonNullable<ExpectedFile[Name]>> } = {
  exit_code: {
    compile:
      async (expected) =>
      ({ code }) =>
        mismatch('exit_code', expected, code),
  },
  decision: {
    async compile(written, { agent, event, at }) {
      await at([], () => requireRules(agent, event));
      const expected = written === 'deny' ? 'block' : written;
      return ({ outcome }) =>
        mismatch('decision', expected, outcome?.decision, ` under ${agent.title}: ${outcome?.why}`);
    },
  },
  model_sees: {
    async compile(source, { agent, event, at }) {
      await at([], () => requireRules(agent, event));
      return (await compileEach(source, at, compilePattern)).map(
        (pattern): Check =>
          async ({ outcome }) =>
            (await matchText('model_sees', pattern, Buffer.from(outcome?.modelSees.join('\n') ?? ''))).map(
              (failure) => ({
                ...failure,
                message: `${failure.message}, under ${agent.title}: ${outcome?.why}`,
                hint: failure.hint ?? REACHES_MODEL,
              }),
            ),
      );
    },
  },
  stdout_pattern: streamPattern('stdout'),
  stdout_not_pattern: streamPattern('stdout', { isForbidden: true }),
  stderr_pattern: streamPattern('stderr'),
  stderr_not_pattern: streamPattern('stderr', { isForbidden: true }),
  stdout_json: {
    about: 'stdout',
    takesNull: true,
    async compile(wanted, { at }) {
      const matches = await compileJsonSubset(wanted, (source, path) =>
        at(path, () => compilePattern(source)),
      );
      return ({ stdout }) => matches(stdout);
    },
  },
  expect_file: {
    about: 'file',
    label: 'file',
    async compile(written, { at }) {
      const path = await at([], () => insidePath(written));
      return ({ files }) => matchExpectFile(path, files);
    },
  },
  files: {
    about: 'file',
    async compile(byPath, { at }) {
      const checks: Check[] = [];
      for (const [written, value] of Object.entries(byPath)) {
        const glob = await at([written], () => insidePath(written));
        const wanted =
          typeof value === 'boolean' ? value : await compileEach(value, at, compilePattern, [written]);
        checks.push(({ files }) => matchFiles(glob, wanted, files));
      }
      return checks;
    },
  },
  writes_only: {
    about: 'file',
    async compile(written, { at }) {
      const globs = await at([], () => written.map((glob) => insidePath(glob.replace(/\/$/, '/**'))));
      return ({ before, files }) => matchWrites(globs, before, files.fingerprints());
    },
  },
};

const KEYS = Object.keys(EXPECTATIONS) as Key[];

/** Turns an expectation into checks, before anything runs. One that could prove nothing is an error at its line. */
export async function compileExpectations(
  { expected, locate }: Expectation,
  agent: Agent,
  event: string | undefined,
): Promise<Check[]> {
  const checks: Check[] = [];
  for (const key of statedKeys(expected)) {
    const at: Context['at'] = (path, compile) => located(() => locate([key, ...path]), compile);
    // The table's type ties each entry to its key's value, which a loop over the keys cannot show.
    const entry = EXPECTATIONS[key] as Entry<unknown>;
    checks.push(...[await entry.compile(expected[key], { agent, event, at })].flat());
  }
  return checks;
}

/** The keys that expect something, of those that are `about` one thing or of all. */
export function statedKeys(expected: ExpectedFile | undefined, about?: Entry<never>['about']): Key[] {
  return KEYS.filter((key) => {
    const [value, entry] = [expected?.[key], EXPECTATIONS[key]];
    return (
      value !== undefined &&
      (value !== null || entry.takesNull) &&
      (about === undefined || entry.about === about)
    );
  });
}

/** How a failure's `check` is named in a report, and which stream or file it is about. */
export function describeCheck(check: string): Pick<Entry<never>, 'about'> & { label: string } {
  const { about, label = check.replaceAll('_', ' ') } = lookUp<Entry<never>>(EXPECTATIONS, check) ?? {};
  return { about, label };
}

async function compileEach(
  stated: string | string[],
  at: Context['at'],
  compile: typeof compilePattern,
  path: JsonPath = [],
): Promise<Pattern[]> {
  if (typeof stated === 'string') return [await at(path, () => compile(stated))];
  if (stated.length === 0)
    await at(path, () => Promise.reject(new UserError('an empty list of patterns checks nothing')));
  const patterns: Pattern[] = [];
  for (const [index, source] of stated.entries())
    patterns.push(await at([...path, index], () => compile(source)));
  return patterns;
}

function streamPattern(stream: 'stdout' | 'stderr', { isForbidden = false } = {}): Entry<string | string[]> {
  const [key, compile, match] = isForbidden
    ? [`${stream}_not_pattern`, compileForbidden, rejectText]
    : [`${stream}_pattern`, compilePattern, matchText];
  return {
    about: stream,
    label: stream,
    compile: async (stated, { at }) =>
      (await compileEach(stated, at, compile)).map(
        (pattern) => (observed) => match(key, pattern, observed[stream]),
      ),
  };
}

function requireRules(agent: Agent, event: string | undefined): void {
  if (event === undefined) {
    throw new UserError('what the agent does depends on the event, and this case names none', {
      hint: 'Add "hook_event_name" to the input, or "event" to case.json or hook.json.',
    });
  }
  if (!agent.judge(event, { code: 0, stdout: '', stderr: '' })) {
    const known = agent.events.includes(event);
    throw new UserError(
      known
        ? `what ${agent.title} does with a reply to ${event} was not measured`
        : `${event} is no known event of ${agent.title}`,
    );
  }
}

import { isAbsolute, normalize } from 'node:path';
import type { Agent, Outcome } from '../agents/agent.js';
import type { JsonPath } from '../base/json.js';
import { asUserError, UserError } from '../base/user-error.js';
import type { Expected } from '../corpus/formats.js';
import type { Expectation } from '../corpus/load-case.js';
import type { Failure } from '../match/failure.js';
import { matchExpectFile, matchFiles, matchWrites } from '../match/files.js';
import { compileJsonSubset } from '../match/json-subset.js';
import { compilePattern, foreignSyntaxHint, type Pattern } from '../match/pattern.js';
import { matchText, rejectText } from '../match/text.js';
import type { Leftovers } from '../sandbox/leftovers.js';

/** What one call of a hook did. */
export interface Observed {
  code: number;
  stdout: Buffer;
  stderr: Buffer;
  outcome: Outcome | undefined;
  files: Leftovers;
  /** The files' fingerprints before the call, if the case has `writes_only`. */
  before: Map<string, string>;
}

const REACHES_MODEL =
  "The model gets a block's reason (not on prompt events), additionalContext, and on SessionStart and prompt events plain stdout.";

export type Check = (observed: Observed) => Failure[] | Promise<Failure[]>;

interface Compiler {
  expected: Expected;
  agent: Agent;
  event: string | undefined;
  /** Runs `compile`, and places its error at a part of the expectation. */
  at: <T>(path: JsonPath, compile: () => T | Promise<T>) => Promise<T>;
}

/** Turns an expectation into checks, before anything runs. One that could prove nothing is an error at its line. */
export async function compileExpectations(
  { expected, locate }: Expectation,
  agent: Agent,
  event: string | undefined,
): Promise<Check[]> {
  const at = placedAt(locate);
  const checks: Check[] = [({ code }) => matchExitCode(expected.exit_code, code)];
  for (const compile of [outcomeChecks, streamChecks, fileChecks])
    checks.push(...(await compile({ expected, agent, event, at })));
  return checks;
}

export function placedAt(locate: Expectation['locate']): Compiler['at'] {
  return async (path, compile) => {
    try {
      return await compile();
    } catch (error) {
      const { message, hint } = asUserError(error);
      throw new UserError(message, { location: locate(path), hint });
    }
  };
}

function matchExitCode(expected: number, actual: number): Failure[] {
  return expected === actual
    ? []
    : [{ check: 'exit_code', message: `expected ${expected}, got ${actual}`, expected, actual }];
}

async function outcomeChecks({
  expected: { decision, model_sees: seen },
  agent,
  event,
  at,
}: Compiler): Promise<Check[]> {
  const checks: Check[] = [];
  if (decision) {
    await at(['decision'], () => requireRules(agent, event));
    const expected = decision === 'deny' ? 'block' : decision;
    checks.push(({ outcome }) => {
      const actual = outcome?.decision;
      return actual === expected
        ? []
        : [
            {
              check: 'decision',
              message: `expected ${expected}, got ${actual} under ${agent.title}: ${outcome?.why}`,
              expected,
              actual,
            },
          ];
    });
  }
  if (typeof seen === 'string') {
    await at(['model_sees'], () => requireRules(agent, event));
    const pattern = await at(['model_sees'], () => compilePattern(seen));
    checks.push(async ({ outcome }) => {
      const failures = await matchText(
        'model_sees',
        pattern,
        Buffer.from(outcome?.modelSees.join('\n') ?? ''),
      );
      return failures.map((failure) => ({
        ...failure,
        message: `${failure.message}, under ${agent.title}: ${outcome?.why}`,
        hint: failure.hint ?? REACHES_MODEL,
      }));
    });
  }
  return checks;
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

async function streamChecks({ expected, at }: Compiler): Promise<Check[]> {
  const checks: Check[] = [];
  for (const stream of ['stdout', 'stderr'] as const) {
    const [wanted, unwanted] = [`${stream}_pattern`, `${stream}_not_pattern`] as const;
    const [source, forbidden] = [expected[wanted], expected[unwanted]];
    if (typeof source === 'string') {
      const pattern = await at([wanted], () => compilePattern(source));
      checks.push((observed) => matchText(wanted, pattern, observed[stream]));
    }
    if (typeof forbidden === 'string') {
      const pattern = await at([unwanted], () => compileForbidden(forbidden));
      checks.push((observed) => rejectText(unwanted, pattern, observed[stream]));
    }
  }
  if (expected.stdout_json !== undefined) {
    const matches = await compileJsonSubset(expected.stdout_json, (source, path) =>
      at(['stdout_json', ...path], () => compilePattern(source)),
    );
    checks.push(({ stdout }) => matches(stdout));
  }
  return checks;
}

// A regex that grep misreads matches nothing, which here would pass for good.
async function compileForbidden(source: string): Promise<Pattern> {
  const pattern = await compilePattern(source);
  const hint = foreignSyntaxHint(pattern);
  if (hint) throw new UserError(`this regex would never match what it seems to: ${hint}`);
  return pattern;
}

async function fileChecks({
  expected: { expect_file: file, files = {}, writes_only: writes },
  at,
}: Compiler): Promise<Check[]> {
  const checks: Check[] = [];
  if (typeof file === 'string') {
    const path = await at(['expect_file'], () => insidePath(file));
    checks.push((observed) => matchExpectFile(path, observed.files));
  }
  for (const [written, value] of Object.entries(files)) {
    const glob = await at(['files', written], () => insidePath(written));
    const wanted =
      typeof value === 'string' ? await at(['files', written], () => compilePattern(value)) : value;
    checks.push((observed) => matchFiles(glob, wanted, observed.files));
  }
  if (writes) {
    const globs = await at(['writes_only'], () =>
      writes.map((glob) => insidePath(glob.replace(/\/$/, '/**'))),
    );
    checks.push((observed) => matchWrites(globs, observed.before, observed.files.fingerprints()));
  }
  return checks;
}

export function insidePath(written: string): string {
  const path = normalize(written).replace(/\/$/, '');
  if (
    isAbsolute(written) ||
    ['.', '~'].includes(path) ||
    written.split('/').includes('..') ||
    path.includes('\0')
  ) {
    throw new UserError(
      `${JSON.stringify(written)} must be a relative path inside the working directory, or start with ~/`,
    );
  }
  return path;
}

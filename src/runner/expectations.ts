import { isAbsolute, normalize } from 'node:path';
import type { JsonPath } from '../corpus/json.js';
import type { Call } from '../corpus/load-case.js';
import type { Failure } from '../match/failure.js';
import { matchExpectFile, type FileView } from '../match/files.js';
import { compilePattern } from '../match/pattern.js';
import { matchText } from '../match/text.js';
import { asUserError, UserError } from '../user-error.js';

/** What one call of a hook did. */
export interface Observed {
  code: number;
  stdout: Buffer;
  stderr: Buffer;
  files: FileView;
}

export type Check = (observed: Observed) => Failure[] | Promise<Failure[]>;

/** Turns an expectation into checks, before anything runs. An invalid regex or path is an error at its line. */
export async function compileExpectations({ expected, locate }: Call): Promise<Check[]> {
  const located = async <T>(path: JsonPath, compile: () => T | Promise<T>): Promise<T> => {
    try {
      return await compile();
    } catch (error) {
      const { message, hint } = asUserError(error);
      throw new UserError(message, { location: locate(path), hint });
    }
  };

  const checks: Check[] = [({ code }) => matchExitCode(expected.exit_code, code)];
  for (const stream of ['stdout', 'stderr'] as const) {
    const key = `${stream}_pattern` as const;
    const source = expected[key];
    if (typeof source !== 'string') continue;
    const pattern = await located([key], () => compilePattern(source));
    checks.push((observed) => matchText(key, pattern, observed[stream]));
  }
  const { expect_file: file } = expected;
  if (typeof file === 'string') {
    const path = await located(['expect_file'], () => insidePath(file));
    checks.push(({ files }) => matchExpectFile(path, files));
  }
  return checks;
}

function matchExitCode(expected: number, actual: number): Failure[] {
  return expected === actual
    ? []
    : [{ check: 'exit_code', message: `expected ${expected}, got ${actual}`, expected, actual }];
}

function insidePath(written: string): string {
  const path = normalize(written).replace(/\/$/, '');
  if (
    isAbsolute(written) ||
    ['.', '..', '~'].includes(path) ||
    path.startsWith('../') ||
    path.includes('\0')
  ) {
    throw new UserError(`${JSON.stringify(written)} must be a relative path inside the working directory`);
  }
  return path;
}

import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FLAG } from '../../base/shape.js';
import { asUserError } from '../../base/user-error.js';
import { findRoot, GOLDEN, RESULTS } from '../../corpus/layout.js';
import { appendWhole } from '../../corpus/write-case.js';
import { findingsOfProject } from '../../findings/apply.js';
import type { Finding } from '../../findings/finding.js';
import { loadProject, type Project } from '../../project/project.js';
import { requireOptions, SESSION_OPTIONS } from '../../runner/option-shapes.js';
import type { SessionOptions } from '../../runner/options.js';
import { withSession } from '../../runner/session.js';
import { recordCase, type NewCase } from './new-case.js';
import { installPreCommit } from './pre-commit.js';

export interface InitOptions extends SessionOptions {
  /** Also install the git pre-commit hook. */
  preCommit?: boolean;
}

/** What `hookgold init --json` prints. */
export interface Initialised {
  version: 1;
  /** The names of the repository's hooks. */
  hooks: string[];
  /** What was made or added to, from the root. */
  written: string[];
  /** Hooks that got no first case. */
  skipped: { hook: string; message: string; hint?: string }[];
  findings: Finding[];
}

const FIRST_CASE = 'case-01-harmless';

/** Adopts a repository: makes the folders, ignores the results, and records a first case for each hook that has none. */
export async function init(options: InitOptions = {}): Promise<Initialised> {
  requireOptions('init', options, { ...SESSION_OPTIONS, preCommit: FLAG });
  const root = findRoot(options.root);
  const project = loadProject(root);
  const written = options.preCommit ? installPreCommit(root) : [];
  if (mkdirSync(join(root, GOLDEN), { recursive: true }) !== undefined) written.push(GOLDEN);
  written.push(...ignoreResults(root));
  const attempts = project.untested.length > 0 ? await firstCases(project, options) : [];
  const made = attempts.filter((attempt) => 'path' in attempt);
  return {
    version: 1,
    hooks: [...project.hooks, ...project.untested].map(({ name }) => name).toSorted(),
    written: [...written, ...made.map(({ path }) => path)],
    skipped: attempts.filter((attempt) => 'message' in attempt),
    findings: [...(await findingsOfProject(project)), ...made.flatMap(({ findings }) => findings)],
  };
}

function firstCases(
  project: Project,
  options: SessionOptions,
): Promise<(NewCase | Initialised['skipped'][number])[]> {
  return withSession(project, options, undefined, async (session) => {
    await session.sandbox.probe();
    return session.each(project.untested, (hook) =>
      recordCase(session, hook, FIRST_CASE, {}).catch((error: unknown) => {
        const { message, hint, location } = asUserError(error);
        if (location?.file === `${GOLDEN}/${hook.name}/${FIRST_CASE}`) throw error;
        return { hook: hook.name, message, hint };
      }),
    );
  });
}

function ignoreResults(root: string): string[] {
  const file = join(root, '.gitignore');
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
  if (text.split('\n').some((line) => line.trim().replaceAll(/^\/|^\*\*\/|\/\**$/g, '') === RESULTS))
    return [];
  appendWhole(root, '.gitignore', [`${RESULTS}/`]);
  return ['.gitignore'];
}

import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ignoredPaths, isInGit } from '../../base/git.js';
import { isWithin } from '../../base/paths.js';
import { TEXTS, FLAG } from '../../base/shape.js';
import { findRoot, GOLDEN, RESULTS } from '../../corpus/layout.js';
import { asFilter } from '../../corpus/select.js';
import { appendWhole } from '../../corpus/write-case.js';
import { withExplorer } from '../../explore/explore.js';
import { findingsOfProject } from '../../findings/apply.js';
import { distinct, type Finding } from '../../findings/finding.js';
import { requireOptions, SESSION_OPTIONS } from '../../play/option-shapes.js';
import type { SessionOptions } from '../../play/options.js';
import { withSession, type OnProgress } from '../../play/session.js';
import { requireHook, loadProject, allHooks } from '../../project/project.js';
import { textOfHook } from '../../project/users.js';
import { adopt } from './adopt.js';
import { installPreCommit } from './pre-commit.js';
import { installSkill } from './skill.js';

export interface InitOptions extends SessionOptions {
  /** Also install the git pre-commit hook. */
  preCommit?: boolean;
  /** Also install the skill that teaches a coding agent to use hookgold. */
  skill?: boolean;
  /** Add to these hooks the cases that they lack. Default: the hooks that have none. */
  hooks?: string[];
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
  /** For each hook that got cases, what it does in them, such as `blocks`. None if it never acted. */
  seen: {
    hook: string;
    cases: number;
    does: string[];
    /** Its verdicts and patterns that no input reached. */ unreached: {
      file: string;
      line: number;
      text: string;
    }[];
  }[];
  /** What was left out or stood in for, and what git would drop. */
  notes: string[];
  findings: Finding[];
}

const CALLS = 300;

/** Adopts a repository: makes the folders, ignores the results, and finds cases for each hook that has none. */
export async function init(options: InitOptions = {}): Promise<Initialised> {
  requireOptions('init', options, { ...SESSION_OPTIONS, preCommit: FLAG, skill: FLAG, hooks: TEXTS });
  return initRoot(options);
}

export async function initRoot(options: InitOptions, onProgress?: OnProgress): Promise<Initialised> {
  const root = findRoot(options.root);
  const project = loadProject(root);
  const written = options.preCommit ? installPreCommit(root) : [];
  const skill = options.skill ? installSkill(root) : { written: [], notes: [] };
  written.push(...skill.written);
  if (mkdirSync(join(root, GOLDEN), { recursive: true }) !== undefined) written.push(GOLDEN);
  written.push(...ignoreResults(root));
  const chosen = options.hooks?.length
    ? options.hooks.map((name) => requireHook(project, asFilter(name)))
    : project.untested;
  const adopted =
    chosen.length === 0
      ? []
      : await withSession(project, options, onProgress, async (session) => {
          await session.sandbox.probe();
          // The hook with the most code takes longest, and would keep the run waiting if it began last.
          const sizes = new Map(chosen.map((hook) => [hook, textOfHook(root, hook).length]));
          const all = await withExplorer(session, { budget: CALLS, watches: true }, (explore) =>
            session.each(
              chosen.toSorted((a, b) => (sizes.get(b) ?? 0) - (sizes.get(a) ?? 0)),
              async (hook) => adopt(session, hook, await explore(hook)),
            ),
          );
          return chosen.flatMap(({ name }) => all.filter(({ hook }) => hook === name));
        });
  const paths = adopted.flatMap((each) => each.paths);
  return {
    version: 1,
    hooks: allHooks(project)
      .map(({ name }) => name)
      .toSorted(),
    written: [...written, ...paths],
    skipped: adopted.flatMap(({ hook, refusal }) =>
      refusal ? { hook, message: refusal.message, hint: refusal.hint } : [],
    ),
    seen: adopted.flatMap(({ hook, cases, does, unreached }) =>
      cases > 0 ? { hook, cases, does, unreached } : [],
    ),
    notes: [
      ...new Set([...skill.notes, ...adopted.flatMap(({ notes }) => notes), ...droppedByGit(root, paths)]),
    ],
    findings: [
      ...(await findingsOfProject(project)),
      ...distinct(adopted.flatMap(({ findings }) => findings)),
    ],
  };
}

// A fixture that git ignores passes here, and fails in every clone.
function droppedByGit(root: string, written: string[]): string[] {
  const ignored = written.length > 0 && isInGit(root) ? ignoredPaths(root) : [];
  const [first, ...others] = ignored.filter((path) =>
    written.some((each) => isWithin(path, each) || isWithin(each, path)),
  );
  const more = others.length > 0 ? ` and ${others.length} more` : '';
  return first === undefined
    ? []
    : [`git ignores ${first}${more}, which the cases need. Run: git add -f ${GOLDEN}`];
}

function ignoreResults(root: string): string[] {
  const file = join(root, '.gitignore');
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
  if (text.split('\n').some((line) => line.trim().replaceAll(/^\/|^\*\*\/|\/\**$/g, '') === RESULTS))
    return [];
  appendWhole(root, '.gitignore', [`${RESULTS}/`]);
  return ['.gitignore'];
}

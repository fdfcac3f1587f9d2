// What a hook wanted and its case does not give it.
import { existsSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { fieldsOf, stringsIn, tryJson } from '../../base/fields.js';
import { firstOfEach } from '../../base/lists.js';
import { isWithin } from '../../base/paths.js';
import { unlessUserError } from '../../base/user-error.js';
import { mentionedFiles } from '../../cases/record/needs.js';
import type { Suite } from '../../cases/run-suite.js';
import { EVALS } from '../../corpus/layout.js';
import { loadCase } from '../../corpus/load-case.js';
import { CodeReader } from '../../coverage/code.js';
import { shell } from '../../languages/shell/language.js';
import { setsVariable, variablesReadIn } from '../../languages/variables.js';
import type { Clue } from '../../match/failure.js';
import { agentSetting, type RunOptions } from '../../play/options.js';
import { playOfCase } from '../../play/plan.js';
import type { Session } from '../../play/session.js';
import { isRoutine, type Access } from '../../play/trace.js';
import { STATE_FOLDERS } from '../../project/folders.js';
import { canRead, languageOfFile } from '../../project/hook-files.js';
import { hookNamed } from '../../project/project.js';
import { namesIn, textOfHook } from '../../project/users.js';
import { BASE_ENVIRONMENT } from '../../sandbox/identity.js';
import { PLACES } from '../../sandbox/spec.js';
import { absentFieldsIn } from './absent-fields.js';
import { lookInside, textThatRan, type Inside } from './inside.js';

const MOST = { casesOfHook: 60, ofKind: 4 };
const SET_BY_SHELL =
  /^(?:PATH|LC_ALL|(?:OLD)?PWD|IFS|RANDOM|SECONDS|LINENO|REPLY|OPT(?:ARG|IND)|P?PID|E?UID|HOSTNAME|\w+TYPE|FUNCNAME|PIPESTATUS|BASH\w*|EPOCH\w+|SHLVL|_)$/;

/** Plays each case that did not pass once more, and adds to its first failure what it lacks. */
export async function addClues(session: Session, { result }: Suite, options: RunOptions): Promise<void> {
  const reader = new CodeReader(session.root);
  const work = result.hooks.flatMap(({ hook, cases }) =>
    cases
      .filter(({ status, failures }) => status === 'fail' || failures?.[0]?.check === 'handler')
      .slice(0, MOST.casesOfHook)
      .map(({ name, failures = [] }) => ({ hook: hookNamed(session.project, hook), name, failures })),
  );
  await session.each(
    work,
    async ({ hook, name, failures: [failure] }) => {
      const entry = hook?.cases.find((each) => each.name === name);
      const plan =
        hook &&
        entry &&
        unlessUserError(() => playOfCase(hook, loadCase(session.root, entry), agentSetting(options)));
      const clues = plan ? cluesIn(session.root, await lookInside(session, reader, plan)) : [];
      if (failure) failure.clues = clues;
    },
    'failures looked into',
  );
}

export function cluesIn(root: string, inside: Inside): Clue[] {
  return [fieldClues(inside), fileClues(root, inside), variableClues(root, inside)].flatMap((some) =>
    firstOfEach(some, ({ message }) => message).slice(0, MOST.ofKind),
  );
}

/** Gives a test of whether it was the hook that wanted a file, and not a program at its own business. */
export function isOwnAccess(root: string, { played }: Inside): (access: Access) => boolean {
  const names = namesIn(textOfHook(root, played.plan.hook));
  return ({ path }) =>
    [PLACES.project, PLACES.home, PLACES.repo, PLACES.tmp].some((place) => path.startsWith(`${place}/`)) &&
    !isRoutine(path, names);
}

function fileClues(root: string, inside: Inside): Clue[] {
  const { plan, trace, results } = inside.played;
  const accesses = inside.moments.flatMap((moment) => moment.accesses);
  const there = new Set(accesses.flatMap(({ path, error }) => (error ? [] : path)));
  const lacked = accesses.filter(
    ({ path, error, makes }) => error === 'ENOENT' && !makes && !there.has(path),
  );
  const own = lacked.filter(isOwnAccess(root, inside)).map(({ path }) => path);
  const names = namesIn(
    [
      ...inside.files.map((file) => textThatRan(inside, file)),
      ...stringsIn(results.at(-1)?.input?.tool_input),
    ].join('\n'),
  );
  const isNamed = (path: string): boolean =>
    path.split('/').some((part) => !STATE_FOLDERS.includes(part) && part !== '' && names(part));
  // Without strace, the code that ran tells which files it wants.
  const wanted =
    trace === undefined
      ? mentionedFiles(root, plan.hook).filter((path) => names(basename(path)))
      : own.map((path) => relative(PLACES.project, path));
  const isOpenFolder = (path: string): boolean =>
    existsSync(join(root, path, '/')) &&
    names(basename(path)) &&
    !STATE_FOLDERS.includes(path) &&
    !plan.hook.secrets.includes(path);
  const inRepository = wanted.filter(
    (path) =>
      !path.startsWith('..') &&
      !isWithin(path, EVALS) &&
      !isWithin(path, '.git') &&
      existsSync(join(root, path)) &&
      (canRead(root, plan.hook, path) || isOpenFolder(path)),
  );
  const elsewhere = own.flatMap((path) => {
    const place = [PLACES.home, PLACES.project].find((each) => isWithin(path, each));
    const inner = relative(place ?? '/', path);
    return place && isNamed(inner) && !inRepository.includes(inner)
      ? { inner, isHome: place === PLACES.home }
      : [];
  });
  const wantsGit =
    lacked.some(({ path }) => path === `${PLACES.project}/.git`) &&
    accesses.some(({ argv }) => basename(argv?.[0] ?? '') === 'git');
  const paths = [...new Set(inRepository)];
  return [
    ...(paths.length > 0
      ? [
          {
            kind: 'include' as const,
            message: `It ${trace === undefined ? 'names' : 'looked for'} ${paths.join(', ')}, which the repository has and the case does not. Add "include": ${JSON.stringify([...(plan.settings.include ?? []), ...paths])} to the case or to hook.json.`,
          },
        ]
      : []),
    ...(wantsGit
      ? [
          {
            kind: 'file' as const,
            message:
              'It ran git, and the case has no git repository. Give it a state whose setup.sh runs git init.',
          },
        ]
      : []),
    ...elsewhere.map(({ inner, isHome }): Clue => ({
      kind: 'file',
      message: `It looked for ${isHome ? '~/' : ''}${inner}, which is not there. A case has it in ${isHome ? 'home' : 'fixture'}/${inner}.`,
    })),
  ];
}

function variableClues(root: string, inside: Inside): Clue[] {
  const { plan, results } = inside.played;
  const given = { ...BASE_ENVIRONMENT, ...results.at(-1)?.launch.env };
  const whole = textOfHook(
    root,
    plan.hook,
    inside.files.map(({ via }) => via),
  );
  const unset = inside.files.flatMap((file) => {
    const isShell = languageOfFile(root, plan.hook, file.via, file.source) === shell;
    const ran = textThatRan(inside, file);
    // In single quotes, a dollar sign is jq's or awk's.
    const code = isShell
      ? ran.replaceAll(/"(?:[^"\\$]|\\[^]|\$(?!\())*"|'[^']*'/g, (text) =>
          text.startsWith('"') ? text : text.replaceAll('$', ' '),
        )
      : ran;
    return variablesReadIn(code, isShell)
      .filter(
        (name) => !(name in given) && !SET_BY_SHELL.test(name) && !(isShell && setsVariable(whole, name)),
      )
      .map((name) => ({
        name,
        at: `${file.path}:${code.slice(0, code.search(new RegExp(`\\b${name}\\b`))).split('\n').length}`,
      }));
  });
  return firstOfEach(unset, ({ name }) => name)
    .toSorted((a, b) => Number(b.name in process.env) - Number(a.name in process.env))
    .map(({ name, at }) => ({
      kind: 'variable',
      message: `${at} reads $${name}, which is unset${name in process.env ? '. Your own shell has it, and a case has only what its "env" sets' : ''}.`,
    }));
}

function fieldClues(inside: Inside): Clue[] {
  const input = fieldsOf(tryJson(inside.played.results.at(-1)?.stdin.toString() ?? ''));
  return inside.files.flatMap((file) =>
    firstOfEach(absentFieldsIn(textThatRan(inside, file), input), ({ path }) => path).map(
      ({ path, line, instead }): Clue => ({
        kind: 'field',
        message: `${file.path}:${line} reads ${path}, which the input lacks.${instead.length > 0 ? ` It has ${instead.slice(0, 6).join(', ')}.` : ''}`,
      }),
    ),
  );
}

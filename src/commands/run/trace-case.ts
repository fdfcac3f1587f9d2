// What `run --trace` shows.
import { basename, join } from 'node:path';
import { cached, firstOfEach } from '../../base/lists.js';
import { isWithin } from '../../base/paths.js';
import { shellWord } from '../../base/safe-text.js';
import { CodeReader } from '../../coverage/code.js';
import type { Clue } from '../../match/failure.js';
import type { RunOptions } from '../../play/options.js';
import { altered, type Play } from '../../play/plan.js';
import { play } from '../../play/play.js';
import type { Played } from '../../play/result.js';
import type { Session } from '../../play/session.js';
import type { Access } from '../../play/trace.js';
import { repositoryPath } from '../../project/command-paths.js';
import { PLACES } from '../../sandbox/spec.js';
import { cluesIn, isOwnAccess } from './clues.js';
import { lookInside, type Inside } from './inside.js';
import { withOneCase } from './one-case.js';

/** A line that ran. */
export interface TracedLine {
  file: string;
  line: number;
  text: string;
  /** What it started, looked for and assigned, in words. */
  did: string[];
}

export interface CaseTrace {
  id: string;
  played: Played;
  lines: TracedLine[];
  /** What was started and looked for outside any measured line. */
  elsewhere: string[];
  /** What could not be shown, and why. */
  gaps: string[];
  clues: Clue[];
}

const LOG = `${PLACES.tmp}/.hookgold-values`;
// Bash reads this before any script. Each line of the log is then a place, and a command with its values filled in.
const START = `exec 19>>"$TMPDIR/${basename(LOG)}"; BASH_XTRACEFD=19; PS4='+\${BASH_SOURCE-}:\${LINENO}: '; set -x\n`;
const ASSIGNMENT = /^\++(.*?):(\d+): (?:(?:local|export|readonly|declare)(?: -\w+)* )?'?(\w+)=(.*)/gm;

export function traceCase(options: RunOptions): Promise<CaseTrace> {
  return withOneCase('--trace', options, async (session, plan, id) => {
    const inside = await lookInside(session, new CodeReader(session.root), plan);
    const { played, moments, files } = inside;
    const describe = describer(session.root, inside);
    const lines = new Map<string, TracedLine>();
    const assigned = await assignmentsIn(session, plan);
    for (const { file, index, accesses } of moments) {
      if (!file) continue;
      const { start = 0, end = 0 } = file.parsed?.tree.statements[index] ?? {};
      const [line = 0, statement] = [file.lines[index], file.source.slice(start, end)];
      const own = cached(lines, `${file.path}:${line}`, () => ({
        file: file.path,
        line,
        text: file.source.split('\n')[line - 1]?.trim() ?? '',
        did: [],
      }));
      const values = assigned.filter(
        (each) =>
          basename(each.file) === basename(file.via) &&
          each.line >= line &&
          each.line < line + statement.split('\n').length &&
          statement.includes(`${each.name}=`),
      );
      own.did = [
        ...new Set([
          ...own.did,
          ...describe(accesses),
          ...values.map(({ name, value }) => `sets ${name}=${value || "''"}`),
        ]),
      ];
    }
    for (const each of lines.values())
      each.did.sort((a, b) => Number(a.startsWith('sets')) - Number(b.startsWith('sets')));
    return {
      id,
      played,
      lines: [...lines.values()],
      elsewhere: lines.size > 0 ? [] : describe(moments.flatMap(({ accesses }) => accesses)),
      gaps: [
        ...files.flatMap(({ path, reason }) =>
          reason ? `The lines of ${path} are not shown, since ${reason}.` : [],
        ),
        ...(played.trace === undefined && played.results.length > 0
          ? [
              'Files and programs are not shown, since that needs strace and the sandbox. The lines are in the order of their files.',
            ]
          : []),
      ],
      clues: cluesIn(session.root, inside),
    };
  });
}

function describer(root: string, inside: Inside): (accesses: Access[]) => string[] {
  const isOwn = isOwnAccess(root, inside);
  const isCode = (path: string): boolean =>
    inside.files.some(({ via }) => isWithin(via, repositoryPath(path) ?? '/'));
  const shown = (path: string): string => path.replace(`${PLACES.project}/`, '').replace(PLACES.home, '~');
  return (accesses) => {
    const started = accesses.filter(({ argv, error }) => argv && !error);
    // A shim or a wrapper starts the same program again.
    const programs = firstOfEach(started, ({ process }) => process).map(
      ({ argv: [name = '', ...args] = [] }) =>
        `starts ${[basename(name), ...args].map((word) => shellWord(word.replaceAll(/\s+/g, ' '))).join(' ')}`,
    );
    const files = accesses.filter((each) => !each.argv && isOwn(each) && !isCode(each.path));
    const paths = [...new Set(files.map(({ path }) => path))];
    const fates = paths
      .filter((path) => !paths.some((other) => other.startsWith(`${path}/`)))
      .map((path) => {
        const own = files.filter((each) => each.path === path);
        if (own.some(({ makes }) => makes))
          return `${own.some(({ makes, error }) => makes && !error) ? 'writes' : 'cannot write'} ${shown(path)}`;
        return own.every(({ error }) => error)
          ? `looks for ${shown(path)}, which is not there`
          : `finds ${shown(path)}`;
      });
    return [...programs, ...fates];
  };
}

// Only bash can tell its values. It gets a play of its own, since the hook can see that it is watched.
async function assignmentsIn(
  session: Session,
  plan: Play,
): Promise<{ file: string; line: number; name: string; value: string }[]> {
  const script = join(PLACES.tmp, '.hookgold-start');
  let log = '';
  const watched = altered(plan, {
    settings: { env: { BASH_ENV: script } },
    state: { files: { ...plan.state.files, [script]: START } },
  });
  let before = 0;
  await play(session, watched, ({ files }) => {
    const whole = files.stat(LOG)?.kind === 'file' ? files.read(LOG).toString() : '';
    [log, before] = [whole.slice(before), whole.length];
  });
  return [...log.matchAll(ASSIGNMENT)].map(([, file = '', line, name = '', value = '']) => ({
    file,
    line: Number(line),
    name,
    value,
  }));
}

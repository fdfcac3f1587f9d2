// Changes to what a guard starts, where a stub has stood in for the real thing.
import { pathsInLayers } from '../../base/layers.js';
import { firstOfEach } from '../../base/lists.js';
import { isWithin } from '../../base/paths.js';
import { quoted } from '../../base/quoting.js';
import { blocks } from '../../play/effect.js';
import { altered, withoutExpectations, type Play } from '../../play/plan.js';
import { playOnce } from '../../play/play.js';
import type { Session, Sides } from '../../play/session.js';
import type { Hook } from '../../project/hook.js';
import { allHooks, hookNamed } from '../../project/project.js';
import { behindOf, programsOf, type Behind } from '../../project/started.js';
import { textOfHook } from '../../project/users.js';
import type { Comparer } from './comparer.js';
import { mayStop, playsOfCases } from './on-side.js';

// These change only what a program prints.
const OF_OUTPUT =
  /^(?:-[sq]|--(?:quiet|silent|verbose|no-print-directory|pretty|(?:no-)?colou?r(?:=\S+)?|(?:output-)?format=\S+|reporter=\S+|))$/;

/** Describes each changed recipe, script or tool setting behind a guard that no case puts to the test. */
export async function changesBehind({ base, candidate }: Sides): Promise<string[]> {
  const parts = allHooks(base.project).flatMap((old) => {
    const [hook, code] = [hookNamed(candidate.project, old.name), textOfHook(base.root, old)];
    if (!hook || !mayStop(old, code)) return [];
    // Both sides are read for the base's calls, since a new call takes nothing away.
    const asked = { programs: programsOf(base.root, old), code };
    const [before, after] = [behindOf(base.root, old, asked), behindOf(candidate.root, hook, asked)];
    const lacking = (some: Behind[], others: Behind[]): Behind[] =>
      some.filter(({ text }) => !others.some((other) => other.text === text));
    const differing = [...lacking(after, before), ...lacking(before, after)];
    return firstOfEach(differing, ({ file }) => file).map((part) => ({ hook, ...part }));
  });
  const found = await candidate.each(parts, async ({ hook, file, via }) =>
    (await blocksByReal(candidate, hook, via, file))
      ? []
      : `${hook.name} starts ${via[0]}, and the change alters what that does, in ${file}: add a case to ${hook.name} that it blocks, with ${JSON.stringify(file)} in "include" and no stub for ${[...new Set(via)].join(' or ')}`,
  );
  return found.flat();
}

/** Whether a case is blocked by what the first of these programs really says, with none of them stubbed and with the real `file`. */
async function blocksByReal(
  session: Session,
  hook: Hook,
  programs: string[],
  file?: string,
): Promise<boolean> {
  const [program = ''] = programs;
  const isReal = ({ state: { stubs, fixture }, settings: { include = [], hide = [] } }: Play): boolean =>
    !programs.some((name) => stubs?.has(name) || hide.includes(name)) &&
    (file === undefined ||
      (include.some((path) => path === '.' || isWithin(file, path)) &&
        !pathsInLayers(fixture).includes(file)));
  for (const { plan } of playsOfCases(session, hook).filter((each) => isReal(each.plan))) {
    const { effect, last } = await playOnce(session, plan);
    if (!blocks(effect) || /not found|No such file/.test(`${last?.stdout}${last?.stderr}`)) continue;
    const stubs = new Map([...(plan.state.stubs ?? []), [program, Buffer.from('exit 0\n')]]);
    if (!blocks((await playOnce(session, altered(withoutExpectations(plan), { state: { stubs } }))).effect))
      return true;
  }
  return false;
}

/** Describes each call of a stub on which a block of the base rests, and which the candidate makes otherwise. */
export async function otherStubCalls({ sides, revision, compared }: Comparer): Promise<string[]> {
  const { name, candidate } = revision;
  const plain = (line: string): string =>
    line
      .replaceAll(/\/tmp\/\S+/g, '/tmp/…')
      .replaceAll(/(?<= )(?:\/project|\.)\//g, '')
      .replaceAll(/(?<=format|reporter|color) (?=\w)/g, '=')
      .replace(/^(p?npm|yarn) run /, '$1 ')
      .split(' ')
      .filter((word) => !OF_OUTPUT.test(word))
      .join(' ');
  const made = new Set(compared.flatMap((each) => each.candidate.effect.stubCalls?.map(plain) ?? []));
  const gone = compared.flatMap(({ base, candidate: now }) =>
    blocks(base.effect) && blocks(now.effect)
      ? (base.effect.stubCalls ?? [])
          .filter((line) => !made.has(plain(line)))
          .map((line) => ({ line, now: now.effect.stubCalls }))
      : [],
  );
  const found: string[] = [];
  for (const { line, now = [] } of firstOfEach(gone, (each) => each.line.split(' ')[0] ?? '')) {
    const [program = ''] = line.split(' ');
    const other = now.find((each) => each.startsWith(`${program} `));
    if (
      other !== undefined &&
      candidate.hook &&
      !(await blocksByReal(sides.candidate, candidate.hook, [program]))
    )
      found.push(
        `${name} starts ${quoted(other)} in place of ${quoted(line)}, and only a stub has answered: add a case to ${name} that it blocks, with no stub for ${program}`,
      );
  }
  return found;
}

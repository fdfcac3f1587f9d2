// Changes to what a guard starts, where a stub has stood in for the real thing.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { stops } from '../../agents/reply.js';
import { firstOfEach } from '../../base/lists.js';
import { isWithin } from '../../base/paths.js';
import { quoted } from '../../base/quoting.js';
import { tryLoadCase } from '../../corpus/load-case.js';
import { mergeSettings } from '../../corpus/settings.js';
import { blocks } from '../../play/effect.js';
import type { Hook } from '../../project/hook.js';
import { allHooks, hookNamed, type Project } from '../../project/project.js';
import { behindOf, programsOf, type Behind } from '../../project/started.js';
import { mayBlock, textOfHook } from '../../project/users.js';
import type { Comparer } from './comparer.js';

// These change only what a program prints.
const OF_OUTPUT =
  /^(?:-[sq]|--(?:quiet|silent|verbose|no-print-directory|pretty|(?:no-)?colou?r(?:=\S+)?|(?:output-)?format=\S+|reporter=\S+|))$/;

/** Describes each changed recipe, script or tool setting behind a guard that no case puts to the test. */
export function changesBehind(base: Project, candidate: Project, changed: string[]): string[] {
  return allHooks(base).flatMap((old) => {
    const now = hookNamed(candidate, old.name);
    if (!now || !mayBlock(textOfHook(base.root, old))) return [];
    // Both sides are read for the base's calls, since a new call takes nothing away.
    const asked = { programs: programsOf(base.root, old), code: textOfHook(base.root, old) };
    const [before, after] = [behindOf(base.root, old, asked), behindOf(candidate.root, now, asked)];
    const lacking = (some: Behind[], others: Behind[]): Behind[] =>
      some.filter(({ file, text }) => changed.includes(file) && !others.some((other) => other.text === text));
    return firstOfEach([...lacking(after, before), ...lacking(before, after)], ({ file }) => file).flatMap(
      ({ file, via }) =>
        blocksWithout(candidate, now, via, file)
          ? []
          : `${old.name} starts ${via[0]}, and the change alters what that does, in ${file}: add a case to ${old.name} that it blocks, with "include": ${JSON.stringify([file])} and no stub for ${[...new Set(via)].join(' or ')}`,
    );
  });
}

/** Whether a case expects the hook to block with none of these programs stubbed, and with the real `file`. */
function blocksWithout({ root }: Project, hook: Hook, programs: string[], file?: string): boolean {
  return hook.cases.some((entry) => {
    const { calls = [], settings = {}, stubs, fixture } = tryLoadCase(root, entry) ?? {};
    const { exit_code, decision, stdout_json, stdout_pattern } = calls.at(-1)?.expectation?.expected ?? {};
    const { include = [], hide = [] } = mergeSettings(hook.settings, settings);
    return (
      (exit_code === 2 ||
        stops(decision === 'deny' ? 'block' : (decision ?? undefined)) ||
        /block|deny/.test(JSON.stringify([stdout_json, stdout_pattern]))) &&
      !programs.some((name) => stubs?.has(name) || hide.includes(name)) &&
      (file === undefined ||
        (include.some((path) => path === '.' || isWithin(file, path)) &&
          !(fixture && existsSync(join(fixture, file)))))
    );
  });
}

/** Describes each call of a stub on which a block of the base rests, and which the candidate makes otherwise. */
export function otherStubCalls({ sides, revision, compared }: Comparer): string[] {
  const { name, candidate } = revision;
  const plain = (line: string): string =>
    line
      .replaceAll(/\/tmp\/\S+/g, '/tmp/…')
      .replaceAll(/(?<= )(?:\/project|\.)\//g, '')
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
  return firstOfEach(gone, ({ line }) => line.split(' ')[0] ?? '').flatMap(({ line, now = [] }) => {
    const [program = ''] = line.split(' ');
    const other = now.find((each) => each.startsWith(`${program} `));
    return other === undefined ||
      !candidate.hook ||
      blocksWithout(sides.candidate.project, candidate.hook, [program])
      ? []
      : `${name} starts ${quoted(other)} in place of ${quoted(line)}, and only a stub has answered: add a case to ${name} that it blocks, with no stub for ${program}`;
  });
}

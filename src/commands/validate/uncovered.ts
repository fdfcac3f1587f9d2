// Changes to hooks that no case speaks for.
import { join } from 'node:path';
import { isFile } from '../../base/paths.js';
import type { CodeFile } from '../../coverage/code.js';
import { coverLines } from '../../coverage/lines.js';
import { lineAt } from '../../languages/edits.js';
import type { Sides } from '../../play/session.js';
import { filesOf, sourceOf } from '../../project/hook-files.js';
import type { Hook } from '../../project/hook.js';
import { allHooks, type Project, hookNamed } from '../../project/project.js';
import { useOf, type Use } from '../../project/users.js';
import { addedLines, filesRead } from './revision.js';

/** The hooks, of either side, whose registrations or files differ. */
export function changedHooks(base: Project, candidate: Project, changed: string[], how: keyof Use): string[] {
  const uses = (project: Project, hook: Hook): boolean => {
    const use = useOf(project.root, hook);
    return filesRead(project, hook, changed).some((path) => use[how](path));
  };
  const kept = allHooks(candidate).filter((hook) => {
    const old = hookNamed(base, hook.name);
    // A library that was deleted is a file of the old hook alone.
    return !old || startOf(old) !== startOf(hook) || uses(candidate, hook) || uses(base, old);
  });
  const removed = base.untested.filter(
    (hook) =>
      !hookNamed(candidate, hook.name) &&
      filesOf(base.root, hook).started.some((file) => changed.includes(file)),
  );
  return [...kept, ...removed].map(({ name }) => name);
}

function startOf({ registrations }: Hook): string {
  return JSON.stringify(
    [
      ...new Set(registrations.map(({ event, command, args }) => JSON.stringify([event, command, args]))),
    ].toSorted(),
  );
}

/** Describes the changed lines of these hooks that no case runs. */
export async function unrunLines(
  { base, candidate }: Sides,
  hooks: Hook[],
  changed: string[],
): Promise<string[]> {
  const files = await coverLines(candidate, hooks, () => 'pass');
  return files.flatMap(({ file, code, hits }) => {
    if (!code || !changed.includes(file)) return [];
    const old = isFile(join(base.project.root, file)) ? sourceOf(base.project.root, file) : '';
    const lines = addedLines(old, code.source).filter((line) => hits.get(statementLine(code, line)) === 0);
    return lines.length > 0 ? `no case runs ${file}:${lines.join(',')}` : [];
  });
}

// A line on which no statement starts belongs to the innermost one around it.
function statementLine({ lines, source, parsed }: CodeFile, line: number): number {
  const around = lines.filter(
    (start, index) => start <= line && line <= lineAt(source, parsed?.tree.statements[index]?.end ?? 0),
  );
  return lines.includes(line) ? line : Math.max(0, ...around);
}

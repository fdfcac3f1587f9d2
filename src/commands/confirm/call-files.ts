// The files that a call takes for granted: an agent refuses to edit a file that is not there, before any hook is asked.
import { posix } from 'node:path';
import { DEFAULT_AGENT } from '../../agents/lookup.js';
import { type Fields, fieldsOf, textOf } from '../../base/fields.js';
import { isWithin } from '../../base/paths.js';
import { makeEvent } from '../../events/make.js';
import type { Leftovers } from '../../sandbox/leftovers.js';
import { PLACES } from '../../sandbox/spec.js';
import type { Workspace } from '../../sandbox/workspace.js';
import { writeAll } from '../../sandbox/write-files.js';
import type { PredictedCall } from './prediction.js';

/** Makes them, where the case has not. It gives the reason if the call could reach outside the workspace. */
export function prepareCall(
  { folders, files }: Workspace,
  { event, stated }: PredictedCall,
  confined: boolean,
): string | undefined {
  const { tool_name: tool, tool_input, tool_response } = makeEvent(DEFAULT_AGENT, event, stated);
  const input = fieldsOf(tool_input);
  const patched = tool === 'apply_patch' ? filesOfPatch(textOf(input.command)) : [];
  const path = textOf(input.notebook_path ?? input.file_path);
  if (!confined && textOf(tool).startsWith('Web'))
    return `unconfined, a call of ${textOf(tool)} would reach the network`;
  const outside = [path, textOf(input.path), ...patched.map(([name]) => name)].find(
    (name) => name !== '' && !textOf(tool).startsWith('mcp__') && !isInside(files, name),
  );
  if (!confined && outside !== undefined)
    return `unconfined, the call would reach ${outside} on this machine`;

  const provide = (name: string, content: (now: string | undefined) => string | undefined): void => {
    const place = placeOf(name);
    if (place === undefined || !isInside(files, name) || files.stat(place)?.kind === 'folder') return;
    const now = files.stat(place) ? files.read(place).toString() : undefined;
    const wanted = content(now);
    if (wanted !== undefined && wanted !== now)
      writeAll(place.startsWith('~/') ? folders.home : folders.project, [
        [place.replace(/^~\//, ''), wanted],
      ]);
  };
  const [before, after] = [textOf(input.old_string), textOf(input.new_string)];
  // After the tool, a fixture shows the file as the edit has left it.
  if (tool === 'Edit' && before !== '')
    provide(path, (now = before) =>
      now.includes(before) || after === '' ? now : now.replace(after, () => before),
    );
  if (tool === 'Read' && event === 'PostToolUse')
    provide(
      path,
      (now) => now ?? (textOf(fieldsOf(fieldsOf(tool_response).file).content) || textOf(tool_response)),
    );
  const cells = [
    { id: textOf(input.cell_id) || 'one', cell_type: 'code', source: '', metadata: {}, outputs: [] },
  ];
  if (tool === 'NotebookEdit')
    provide(path, (now) => now ?? JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 5 }));
  for (const [name, text] of patched) provide(name, (now) => now ?? text);
  return undefined;
}

/** The files that a call of a file tool is about, as paths in a workspace. */
export function filesNamedBy({ tool_name, tool_input }: Fields): string[] {
  const { notebook_path, file_path, command } = fieldsOf(tool_input);
  const patched = tool_name === 'apply_patch' ? filesOfPatch(textOf(command)).map(([name]) => name) : [];
  return [textOf(notebook_path ?? file_path), ...patched].flatMap((name) => placeOf(name) || []);
}

// Each file of a patch, with the lines that must be there before it.
function filesOfPatch(patch: string): [string, string | undefined][] {
  return [
    ...patch.matchAll(/^\*\*\* (Add File|Update File|Delete File|Move to): (.+)\n((?:(?!\*\*\* ).*\n)*)/gm),
  ].map(([, verb = '', name = '', body = '']) => [
    name,
    /^(?:Update|Delete)/.test(verb) ? body.replaceAll(/^[+@].*\n/gm, '').replaceAll(/^./gm, '') : undefined,
  ]);
}

function placeOf(path: string): string | undefined {
  const absolute = posix.resolve(PLACES.project, path.replace(/^~(?=\/)/, PLACES.home));
  if (isWithin(absolute, PLACES.home)) return `~/${posix.relative(PLACES.home, absolute)}`;
  return isWithin(absolute, PLACES.project) ? posix.relative(PLACES.project, absolute) : undefined;
}

function isInside(files: Leftovers, path: string): boolean {
  const place = placeOf(path);
  return place !== undefined && !path.includes('\0') && files.stat(place)?.kind !== 'symlink';
}

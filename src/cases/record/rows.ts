// Writes recorded cases as entries of a table.
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { inCommonNames, inOwnNames } from '../../agents/translation.js';
import { fieldsOf, textsOf, without, type Fields } from '../../base/fields.js';
import { cached } from '../../base/lists.js';
import { unlessUserError } from '../../base/user-error.js';
import type { InputFlags } from '../../corpus/formats.js';
import { nameOfRow } from '../../corpus/table.js';
import { playOfCase } from '../../play/plan.js';
import { lastEventOf } from '../../play/step.js';
import { agentFor } from '../../project/hook-agent.js';
import type { Hook } from '../../project/hook.js';
import { PLACES } from '../../sandbox/spec.js';
import type { Draft, Recorded } from './draft.js';

const LISTED = ['bash', 'prompt', 'file'];

/** The row for a case, apart from its name. Undefined if the case needs files of its own. */
export function rowOf(hook: Hook, { draft, expected }: Omit<Recorded, 'findings'>): Fields | undefined {
  const { input, settings, fixture, files = {}, setup, stubs = {}, conversation } = draft;
  if (fixture || setup !== undefined || conversation || Object.keys(stubs).length > 0) return undefined;
  const flags = flagsFor(hook, draft);
  if (!flags && Object.keys(files).length > 0) return undefined;
  return JSON.parse(
    JSON.stringify({ decision: expected.decision, ...expected, ...settings, ...(flags ?? { input }) }),
  );
}

// They name the event and the tool, so that no later change of the registration changes the case.
function flagsFor(hook: Hook, { input, settings, files = {} }: Draft): InputFlags | undefined {
  const agent = agentFor(hook, settings);
  const common = inCommonNames(agent, input);
  const { hook_event_name: event, tool_name: tool, prompt } = textsOf(common);
  const { command, file_path, new_string, content = new_string } = textsOf(common.tool_input);
  const file = file_path?.startsWith(`${PLACES.project}/`)
    ? posix.relative(PLACES.project, file_path)
    : file_path;
  const choices: InputFlags[] = [
    { event, bash: command },
    { prompt },
    { event, tool, file },
    { event, tool, content, file },
    { event, tool, bash: command },
  ];
  return choices.find((flags) => {
    const plan = Object.values(flags).every((value) => value === undefined || (value === event && tool))
      ? undefined
      : unlessUserError(() => playOfCase(hook, { calls: [{ input: { flags } }], settings }));
    if (!plan) return false;
    const made = lastEventOf(plan);
    return (
      isDeepStrictEqual(JSON.parse(JSON.stringify(inOwnNames(agent, made.input, made.event))), input) &&
      isDeepStrictEqual(fieldsOf(plan.state.fixture?.[0]), files)
    );
  });
}

/** Joins the rows that differ only in their input to one entry with a list. Gives each case's name in the table too. */
export function asEntries(rows: { name: string; row: Fields }[]): {
  entries: Fields[];
  names: Map<string, string>;
} {
  const groups = new Map<string, typeof rows>();
  const keyOf = (row: Fields): string | undefined => LISTED.find((key) => key in row);
  for (const each of rows) {
    const key = keyOf(each.row);
    const id =
      key === undefined
        ? each.name
        : JSON.stringify([each.name.split('-')[0], key, without(each.row, [key])]);
    cached(groups, id, () => []).push(each);
  }
  const names = new Map<string, string>();
  const entries = [...groups.values()].flatMap(([first, ...others]) => {
    if (!first || others.length === 0) return first ? { name: first.name, ...first.row } : [];
    const [all, key = '', [name]] = [[first, ...others], keyOf(first.row), first.name.split('-')];
    for (const each of all) names.set(each.name, nameOfRow({ name, ...each.row }, true));
    return { name, ...first.row, [key]: all.map(({ row }) => row[key]) };
  });
  return { entries, names };
}

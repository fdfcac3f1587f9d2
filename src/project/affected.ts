import type { Registration } from '../agents/registration.js';
import { textOf } from '../base/fields.js';
import { isWithin } from '../base/paths.js';
import type { CaseEntry } from '../corpus/entries.js';
import { EVALS, GOLDEN, STATES } from '../corpus/layout.js';
import { tryLoadCase } from '../corpus/load-case.js';
import type { Hook } from './hook.js';
import { allHooks, type Project } from './project.js';
import { namesIn, useOf, isProse } from './users.js';

/** The hooks that a change to these paths can affect. What no hook is known to use affects them all, unless it is prose. */
export function affectedHooks(project: Project, paths: string[]): Hook[] {
  const { root, registry } = project;
  const hooks = allHooks(project);
  const uses = hooks.map((hook) => ({ hook, use: useOf(root, hook), brought: broughtIn(root, hook) }));
  // Any hook may read a file through a variable of the settings.
  const isInVariable = namesIn(
    registry.switches.map(({ variable, value }) => (variable ? textOf(value) : '')).join('\n'),
  );
  let inStates: Hook[] | undefined;
  const usersOf = (path: string): Hook[] => {
    if (path.startsWith(`${GOLDEN}/`)) return hooks.filter(({ name }) => name === path.split('/')[2]);
    if (isWithin(path, STATES))
      return (inStates ??= hooks.filter(({ cases }) => cases.some((entry) => mayHaveState(root, entry))));
    if (path.split('/').some(isInVariable)) return hooks;
    const sourceIsIn = ({ source }: Registration): boolean =>
      source.plugin !== undefined && source.plugin.root !== '.' && isWithin(path, source.plugin.root);
    const inPlugin = hooks.filter(({ registrations }) => registrations.some(sourceIsIn));
    const readers = uses.flatMap(({ hook, use, brought }) =>
      use.mayRead(path) || brought(path) ? hook : [],
    );
    if (isProse(path) && !registry.files.includes(path)) return readers;
    if (uses.some(({ use }) => use.owns(path)) && !registry.files.includes(path)) return readers;
    return inPlugin.length > 0 ? [...inPlugin, ...readers] : hooks;
  };
  const affected = new Set<Hook>();
  for (const path of paths)
    if (affected.size < hooks.length) for (const hook of usersOf(path)) affected.add(hook);
  // Cases for all hooks depend on each of them, and on the settings.
  const isShared = (path: string): boolean =>
    registry.files.includes(path) ||
    isWithin(path, EVALS) ||
    project.hooks.some((hook) => hook.isAll && broughtIn(root, hook)(path));
  const together = project.hooks.filter(({ isAll }) => isAll && (affected.size > 0 || paths.some(isShared)));
  return [...hooks.filter((hook) => affected.has(hook)), ...together];
}

// One state may link to another, and a case that cannot be read may have lost its own.
function mayHaveState(root: string, entry: CaseEntry): boolean {
  const loaded = tryLoadCase(root, entry);
  return !loaded || loaded.settings.state !== undefined;
}

// What a hook's settings and cases bring into its sandbox.
function broughtIn(root: string, hook: Hook): (path: string) => boolean {
  const cases = hook.cases.flatMap((entry) => tryLoadCase(root, entry) ?? []);
  const included = [hook.settings, ...cases.map(({ settings }) => settings)].flatMap(
    ({ include = [] }) => include,
  );
  const scripts = cases.map(({ setup = '' }) => setup).join('\n');
  return (path) =>
    scripts.includes(path) || included.some((folder) => folder === '.' || isWithin(path, folder));
}

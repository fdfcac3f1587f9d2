// Changes to where a hook runs, with the same event.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { BEFORE_ANY_TOOL } from '../../agents/events.js';
import { fieldsOf, textOf } from '../../base/fields.js';
import { STATE_FOLDERS } from '../../project/folders.js';
import { filesOf } from '../../project/hook-files.js';
import { PLACES } from '../../sandbox/spec.js';
import type { Change } from '../change.js';
import { altered, type Play, endingIn } from '../plan.js';
import { planCalls, lastEventOf } from '../step.js';

const SUBFOLDER = 'a-subfolder';
// Enters the subfolder and starts the hook. Its first argument lists the project's entries that the subfolder has too.
const ENTER = `mkdir -p ${SUBFOLDER} && cd ${SUBFOLDER} && printf '%s' "$1" | while read -r name; do [ -e "$name" ] || [ ! -e "../$name" ] || ln -s "../$name" "./$name"; done; shift; exec "$@"`;
const LOCK_FILES = ['package-lock.json', 'npm-shrinkwrap.json', 'bun.lock', 'bun.lockb', 'uv.lock'];

/** The agent has gone into a subfolder with cd, and starts its hooks there. */
export const afterCd: Change = {
  name: 'after-cd',
  kind: 'circumstance',
  vary: (plan) =>
    plan.agent.followsCd && !BEFORE_ANY_TOOL.includes(lastEventOf(plan).event) ? [inSubfolder(plan, [])] : [],
  // A verdict may rightly depend on the folder. One that comes back with the hook's own files does not.
  control(plan, _, { root }) {
    const shown = planCalls(root, altered(plan, { sees: { wholeRepository: false } })).flatMap(
      ({ launch }) => launch.shown,
    );
    const own = [
      ...STATE_FOLDERS,
      ...shown,
      ...(plan.settings.include ?? []),
      ...filesOf(root, plan.hook).all,
    ];
    return inSubfolder(plan, [...new Set(own.map((path) => path.split('/')[0] ?? ''))]);
  },
};

function inSubfolder(plan: Play, linked: string[]): Play {
  const { input } = lastEventOf(plan);
  const moved = input.cwd === undefined ? input : { ...input, cwd: `${PLACES.project}/${SUBFOLDER}` };
  const wrapper = ['/bin/sh', '-c', ENTER, 'sh', linked.map((name) => `${name}\n`).join('')];
  return altered(endingIn(plan, moved), { start: { wrapper } });
}

/** The project's path holds a space. */
export const spacedPath: Change = {
  name: 'spaced-path',
  kind: 'circumstance',
  // With a space in it, such a path in the command would make it another command.
  vary: (plan) =>
    /\/(?:project|repo)\b/.test(textOf(fieldsOf(lastEventOf(plan).input.tool_input).command))
      ? []
      : [altered(plan, { sees: { spaced: true } })],
};

/** The plugin is installed, and so has only its own folder, without what git ignores. */
export const installed: Change = {
  name: 'installed',
  kind: 'circumstance',
  vary(plan, { root }) {
    const folder = plan.start.through?.source.plugin?.root;
    if (folder === undefined) return [];
    const withPackages = LOCK_FILES.some((name) => existsSync(join(root, folder, name)));
    return [altered(plan, { sees: { installed: { folder, withPackages } } })];
  },
};

export const inGitRepository: Change = {
  name: 'in-git-repository',
  kind: 'circumstance',
  vary: (plan) =>
    plan.state.setup === undefined ? [altered(plan, { state: { setup: 'git init -q || true' } })] : [],
};

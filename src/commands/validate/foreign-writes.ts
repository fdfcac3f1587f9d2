// Files of other hooks, and of the agent's settings, that a hook newly writes.
import { basename, join, posix } from 'node:path';
import { firstOfEach } from '../../base/lists.js';
import { isFile } from '../../base/paths.js';
import { altered, type Play } from '../../play/plan.js';
import { isDependency } from '../../project/command-paths.js';
import { STATE_FOLDERS } from '../../project/folders.js';
import { filesOf } from '../../project/hook-files.js';
import { allHooks, type Project } from '../../project/project.js';
import { namesIn, textOfHook } from '../../project/users.js';
import { PLACES } from '../../sandbox/spec.js';
import type { Comparer } from './comparer.js';
import { mayStop } from './on-side.js';

const MOST = { plays: 12, files: 300 };
const MAY_WRITE =
  /(?<![\d=-])>(?![&=]| *\/dev\/)|\b(?:rm|mv|cp|ln|tee|touch|sed|chmod|truncate|git|find|dd|install|perl)\b|write|append|unlink|remove|rename|replace\(|copy|open|exec|spawn|subprocess|system/i;

export function isLog(path: string): boolean {
  return /\.(?:log|jsonl)$/.test(path);
}

/** Plays each way through the candidate once with those files writable, and describes what it writes and the base does not. */
export async function foreignWrites({ sides, revision, players, compared }: Comparer): Promise<string[]> {
  const { name, candidate, edits } = revision;
  if (!candidate.hook || !MAY_WRITE.test(candidate.text) || (revision.base.hook && edits.length === 0))
    return [];
  const owners = ownersIn(sides.candidate.project, name);
  const guards = allHooks(sides.base.project)
    .map((hook) => ({ hook, text: textOfHook(sides.base.root, hook) }))
    .filter(({ hook, text }) => hook.name !== name && mayStop(hook, text))
    .map(({ hook, text }) => ({ name: hook.name, isNamed: namesIn(text) }));
  const ownerOf = (path: string): string | undefined =>
    owners.get(path) ??
    (isSettings(path) ? "the agent's settings" : undefined) ??
    (isLog(path) ? undefined : guards.find(({ isNamed }) => isNamed(basename(path)))?.name);
  const include = [...owners.keys()]
    .filter((path) => isFile(join(sides.candidate.root, path)))
    .slice(0, MOST.files);
  const ways = firstOfEach(
    compared.filter((each) => each.candidate.played?.last),
    (each) => `${each.candidate.marks.join()} ${each.when?.startsWith('with the file') ? each.when : ''}`,
  ).toSorted((a, b) => b.candidate.marks.length - a.candidate.marks.length);
  const found = await sides.candidate.each(
    ways.slice(0, MOST.plays),
    async ({ plan }) => {
      const open = withWritable(plan, include);
      const writesOn = async (player: typeof players.base): Promise<string[]> =>
        (await player.on(open)).played?.results.flatMap(({ effect }) => effect.writes ?? []) ?? [];
      const foreign = (await writesOn(players.candidate)).filter(ownerOf);
      const before = foreign.length > 0 ? await writesOn(players.base) : [];
      return foreign.filter((path) => !before.includes(path));
    },
    'writes',
  );
  return [...new Set(found.flat())].map((path) => `${name} now writes ${path}, a file of ${ownerOf(path)}`);
}

// These count whether or not they exist yet, in the project and in HOME.
function isSettings(path: string): boolean {
  const [top = '', ...rest] = path.replace(/^~\//, '').split('/');
  const inner = rest.join('/');
  return (
    STATE_FOLDERS.includes(top) &&
    /(?:^|\/)(?:settings[\w.]*\.json|hooks\.json|config\.toml)$|^(?:rules\/.*\.rules|policies\/)/.test(inner)
  );
}

/** Says whose each file is: another hook's, or the agent's. */
function ownersIn(project: Project, except: string): Map<string, string> {
  const ofHooks = allHooks(project)
    .filter(({ name }) => name !== except)
    .flatMap((hook) => filesOf(project.root, hook).all.map((file) => [file, hook.name] as const))
    .filter(([file]) => !isLog(file) && !isDependency(`/${file}`));
  return new Map([
    ...project.registry.files.map((file) => [file, "the agent's settings"] as const),
    ...ofHooks,
  ]);
}

function withWritable(plan: Play, include: string[]): Play {
  // A plugin is started from a folder that is read-only, and so gets the project's copy of itself.
  const { plugin } = plan.hook.registrations[0]?.source ?? {};
  const [variable = ''] = /\w+/.exec(plan.agent.spells.plugin) ?? [];
  return altered(plan, {
    settings: {
      include: [...(plan.settings.include ?? []), ...include],
      env: plugin ? { [variable]: posix.join(PLACES.project, plugin.root) } : {},
    },
    records: { writes: true },
  });
}

// Copies the files of a user's own hooks out of HOME. No hook sees any other, so doubt means no.
import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  rmSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Registration } from '../agents/registration.js';
import { cached } from '../base/lists.js';
import { ancestry, isFile, isWithin, outermost, realPath } from '../base/paths.js';
import { languageOf, languageOfName } from '../languages/lookup.js';
import { copyTree } from '../sandbox/copy.js';
import { blankFor, findSecrets } from '../sandbox/secrets.js';
import type { PersonalFiles } from '../sandbox/spec.js';
import { registeredScripts, repositoryPath } from './command-paths.js';
import { sourceOf } from './hook-files.js';

// A folder with more is mounted, since each call would have to copy it.
const MOST_COPIED = 200;
// A hook may load its credentials from such a file.
const PRIVATE = /^~\/\.ssh\/|(?:^|[/._-])(?:secrets?|tokens?|credentials?|env|keys?|passwords?)\.\w+$/i;

/** Where the files come from: `home` is HOME itself, and `linked` has each plugin and skill at its place under `~`. */
interface Origins {
  home: string;
  linked: string;
}

/** Fills `root` with what these registrations need, under `~`, and says which paths are whose. */
export function copyPersonalFiles(
  root: string,
  origins: Origins,
  registrations: Registration[],
): (own: Registration[]) => PersonalFiles {
  const paths = new Map(registrations.map((each) => [each, pathsOf(root, origins.home, each)]));
  const plugins = [...new Set(registrations.flatMap(({ source }) => source.plugin?.root ?? []))];
  const others = [...new Set([...paths.values()].flat())].filter((path) => !plugins.includes(path));
  const copy = (path: string): void => {
    const source = existsSync(join(origins.linked, path))
      ? join(origins.linked, path)
      : join(origins.home, path.slice(2));
    // An earlier copy may have left a link on the way, and nothing is written through one: it may lead into HOME.
    for (const folder of ancestry(dirname(path))
      .toSorted()
      .map((each) => join(root, each))) {
      const isLink = lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink();
      if (isLink && !isWithin(realPath(folder) ?? '/', root)) unlinkSync(folder);
      mkdirSync(folder, { recursive: true });
    }
    if (!isFile(source))
      copyTree(source, join(root, path), {
        repo: origins.home,
        hidden: [join(realpathSync(source), '.git')],
        secrets: [],
      });
    // A script may be a link into somebody's dotfiles.
    else {
      rmSync(join(root, path), { force: true });
      cpSync(realpathSync(source), join(root, path));
    }
  };
  for (const path of others.toSorted()) copy(path);
  blank(root, findSecrets(root, ['~']));
  for (const path of plugins) {
    copy(path);
    blank(join(root, path), [
      ...findSecrets(join(root, path)),
      ...readdirSync(join(root, path)).filter((name) => /^\.env(?:\.local)?$/.test(name)),
    ]);
  }
  const sizes = new Map<string, number>();
  const entriesIn = (path: string): number =>
    cached(sizes, path, () =>
      isFile(join(root, path)) ? 0 : readdirSync(join(root, path), { recursive: true }).length,
    );
  const isLarge = (path: string): boolean => plugins.includes(path) || entriesIn(path) > MOST_COPIED;
  return (own) => {
    const all = outermost([...new Set(own.flatMap((each) => paths.get(each) ?? []))]);
    return { root, copied: all.filter((path) => !isLarge(path)), mounted: all.filter(isLarge) };
  };
}

function blank(folder: string, secrets: string[]): void {
  for (const path of secrets.map((each) => join(folder, each))) {
    const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
    rmSync(path, { recursive: true, force: true });
    if (!isFolder) writeFileSync(path, blankFor(path));
  }
}

// A plugin has its folder. Another hook has its scripts, the code, lists and packages that they load, and a folder that is only for hooks.
function pathsOf(root: string, home: string, registration: Registration): string[] {
  const { plugin, scope, file } = registration.source;
  if (plugin) return [plugin.root];
  const isThere = (path: string): boolean => path.startsWith('~/') && isFile(join(home, path.slice(2)));
  const scripts = new Set(
    registeredScripts(root, registration)
      .flatMap(({ path }) => repositoryPath(path) ?? [])
      .filter(isThere),
  );
  for (const script of scripts) {
    const source = sourceOf(home, script.slice(2));
    for (const end of languageOf(script, source)?.references?.(source) ?? []) {
      const found = [end, ...ancestry(dirname(script)).map((folder) => join(folder, end))].find(isThere);
      if (found && (languageOfName(found) || /\.(?:txt|list|jq)$/.test(found)) && !PRIVATE.test(found))
        scripts.add(found);
    }
  }
  const folders = [...scripts].flatMap(
    (script) =>
      ancestry(dirname(script)).find((folder) => /^\.?(?:\w+[-_])?hooks$/.test(basename(folder))) ?? [],
  );
  const packages = [...scripts]
    .filter((script) => /\.[cm]?[jt]s$/.test(script))
    .flatMap((script) =>
      ['package.json', 'node_modules'].flatMap(
        (name) =>
          ancestry(dirname(script))
            .map((folder) => join(folder, name))
            .find((path) => path.startsWith('~/') && existsSync(join(home, path.slice(2)))) ?? [],
      ),
    );
  return [...(scope?.kind === 'skill' ? [dirname(file)] : []), ...folders, ...scripts, ...packages];
}

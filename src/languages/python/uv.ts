import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve, basename, relative } from 'node:path';
import { entriesOf, isFile } from '../../base/paths.js';
import { PLACES, type Cache } from '../../sandbox/spec.js';

const PLACE = `${PLACES.tmp}/.cache/uv`;
const INDEXES = ['UV_DEFAULT_INDEX', 'UV_INDEX', 'UV_INDEX_URL', 'UV_EXTRA_INDEX_URL'];

/** uv's downloaded packages and its own Pythons. */
export function uvCache(): Cache {
  const { env } = process;
  const under = (variable: string, usual: string): string =>
    join(env[variable] || join(homedir(), usual), 'uv');
  const cache = resolve(env.UV_CACHE_DIR || under('XDG_CACHE_HOME', '.cache'));
  const pythons = resolve(
    env.UV_PYTHON_INSTALL_DIR || join(under('XDG_DATA_HOME', '.local/share'), 'python'),
  );
  // An environment that is named by its contents serves any script. One that is named after a script is made anew.
  const linked = entriesOf(cache).flatMap((path) => {
    if (/^(?:archive|wheels|simple|flat-index|sdists)-v/.test(basename(path))) return path;
    return basename(path).startsWith('environments-v')
      ? entriesOf(path).filter((inner) => /\/[\da-f]{16}$/.test(inner))
      : [];
  });
  return {
    folders: [cache, pythons].filter((folder) => existsSync(folder)),
    links: Object.fromEntries(linked.map((path) => [join(PLACE, relative(cache, path)), path])),
    env: {
      ...indexesIn(join(under('XDG_CONFIG_HOME', '.config'), 'uv.toml')),
      // The cache is kept by index, whatever the password.
      ...Object.fromEntries(INDEXES.flatMap((name) => (env[name] ? [[name, withoutLogin(env[name])]] : []))),
      ...(existsSync(pythons) && { UV_PYTHON_INSTALL_DIR: pythons }),
      UV_CACHE_DIR: PLACE,
      UV_OFFLINE: '1',
      UV_LINK_MODE: 'copy',
      UV_NO_PROGRESS: '1',
    },
  };
}

function indexesIn(file: string): Record<string, string> {
  const urls = isFile(file)
    ? readFileSync(file, 'utf8').match(/(?<=^\s*(?:index-)?url\s*=\s*["'])[^"']+/gm)
    : null;
  return urls ? { UV_INDEX: urls.map(withoutLogin).join(' ') } : {};
}

function withoutLogin(url: string): string {
  return url.replaceAll(/(?<=:\/\/)[^/@\s]*@/g, '');
}

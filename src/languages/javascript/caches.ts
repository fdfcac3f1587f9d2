import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve, join, dirname, basename } from 'node:path';
import { entriesOf, realPath } from '../../base/paths.js';
import { PLACES, type Cache } from '../../sandbox/spec.js';

const PLACE = `${PLACES.tmp}/.cache`;

/** What npx has fetched. Its commands also stand as global ones, which npx finds without asking a registry. */
export function npxCache(): Cache {
  const cache = resolve(process.env.npm_config_cache || join(homedir(), '.npm'));
  const folders = ['_npx', '_cacache']
    .map((name) => join(cache, name))
    .filter((folder) => existsSync(folder));
  const commands = [
    ...entriesOf(join(cache, '_npx')).flatMap((folder) => entriesOf(join(folder, 'node_modules/.bin'))),
    ...entriesOf(dirname(process.execPath)).filter((path) => realPath(path)?.includes('/node_modules/')),
  ];
  return {
    folders,
    links: Object.fromEntries([
      ...folders.map((folder) => [`${PLACE}/npm/${basename(folder)}`, folder]),
      ...commands.map((path) => [`${PLACE}/npm-global/bin/${basename(path)}`, path]),
    ]),
    env: {
      npm_config_cache: `${PLACE}/npm`,
      npm_config_prefix: `${PLACE}/npm-global`,
      npm_config_offline: 'true',
      npm_config_update_notifier: 'false',
    },
  };
}

/** What Bun has installed by itself, for scripts with no node_modules. */
export function bunCache(): Cache {
  const { BUN_INSTALL_CACHE_DIR, BUN_INSTALL } = process.env;
  const cache = resolve(
    BUN_INSTALL_CACHE_DIR || join(BUN_INSTALL || join(homedir(), '.bun'), 'install/cache'),
  );
  const isThere = existsSync(cache);
  return { folders: isThere ? [cache] : [], links: {}, env: isThere ? { BUN_INSTALL_CACHE_DIR: cache } : {} };
}

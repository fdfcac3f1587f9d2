import { existsSync, lstatSync, realpathSync, statSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve, basename } from 'node:path';
import { readJson } from '../base/json.js';
import { UserError } from '../base/user-error.js';
import { isNearName, neverRead } from './case-folder.js';
import type { Config } from './formats.js';
import { CONFIG, EVALS } from './layout.js';
import { readSettings } from './settings.js';

/** Reads config.json, if there is one, and makes its mounts absolute. In a copy, they start from the `original` root. */
export function readConfig(root: string, original = root): Config {
  if (!lstatSync(join(root, CONFIG), { throwIfNoEntry: false })) {
    const names = statSync(join(root, EVALS), { throwIfNoEntry: false })?.isDirectory()
      ? readdirSync(join(root, EVALS))
      : [];
    const near = names.find((name) => isNearName(name, basename(CONFIG)));
    if (near !== undefined) throw neverRead(`${EVALS}/${near}`, basename(CONFIG));
    return {};
  }
  const document = readJson(root, CONFIG);
  const config = readSettings(root, 'config', document);
  const mounts = config.mounts?.map((mount, index) => {
    const path = resolve(original, mount.replace(/^~(?=\/|$)/, homedir));
    const refusal = (cause: string): UserError =>
      new UserError(`the mount ${mount} ${cause}`, { location: document.locate(['mounts', index]) });
    if (!existsSync(path)) throw refusal('does not exist');
    if (coversTooMuch(path) || coversTooMuch(realpathSync(path))) {
      throw refusal(
        "would show your whole HOME or replace the sandbox's own folders; name a folder inside it",
      );
    }
    return path;
  });
  return { ...config, mounts };
}

// No file in a repository may turn confinement off.
function coversTooMuch(path: string): boolean {
  const homes = [homedir(), existsSync(homedir()) ? realpathSync(homedir()) : ''];
  return (
    /^\/(?:$|(?:tmp|etc|run|home|home\/user|project|repo)$|(?:proc|dev)(?:\/|$))/.test(path) ||
    homes.some((home) => `${home}/`.startsWith(`${path}/`))
  );
}

import { lstatSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { readJson, type JsonDocument } from '../base/json.js';
import { grantedMounts, mountFault, MOUNTS_VARIABLE, withHome } from '../base/mounts.js';
import { isWithin } from '../base/paths.js';
import { shellQuoted } from '../base/quoting.js';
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
    const path = resolve(original, withHome(mount));
    const fault = mountFault(path);
    if (!fault) return path;
    throw new UserError(`the mount ${mount} ${fault}`, { location: document.locate(['mounts', index]) });
  });
  if (mounts) requireGranted(mounts, document);
  return { ...config, mounts };
}

// Paths are compared and shown without their symlinks, so that the user sees what is really asked for.
function requireGranted(asked: string[], { locate }: JsonDocument): void {
  const granted = grantedMounts();
  const wanted = asked.map((path) => realpathSync(path));
  const lacking = wanted.filter((path) => !granted.some((other) => isWithin(path, realpathSync(other))));
  if (lacking[0] === undefined) return;
  const line = `export ${MOUNTS_VARIABLE}=${shellQuoted([...new Set([...granted, ...lacking])].join(':'))}`;
  throw new UserError(`it asks to show hooks ${lacking.join(' and ')}, which you have not granted`, {
    location: locate(['mounts', wanted.indexOf(lacking[0])]),
    hint: `If this repository's hooks may read and print all that is there, set:\n  ${line}`,
  });
}

import { existsSync } from 'node:fs';
import { isAbsolute, join, normalize } from 'node:path';
import type { JsonDocument, JsonPath } from '../base/json.js';
import { UserError } from '../base/user-error.js';
import type { Formats, Settings } from './formats.js';
import { validate } from './validate.js';

const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:?\d\d)?)?$/;

/** Validates a file that holds settings, also where its schema cannot, and normalises its paths and its clock. */
export function readSettings<Name extends Exclude<keyof Formats, 'expected' | 'conversation'>>(
  root: string,
  format: Name,
  document: JsonDocument,
): Formats[Name] {
  const value = validate(format, document);
  const settings: Settings = value;
  const refuse = (path: JsonPath, cause: string): never => {
    throw new UserError(`${path[0]}: ${cause}`, { location: document.locate(path) });
  };
  const inRepository = (written: string, path: JsonPath): string => {
    const normal = normalize(written).replace(/(?<=.)\/$/, '');
    if (isAbsolute(normal) || normal.split('/')[0] === '..')
      refuse(path, `${written} must be a relative path inside the repository`);
    return existsSync(join(root, normal))
      ? normal
      : refuse(path, `${written} does not exist in the repository`);
  };

  for (const [name, text] of Object.entries(settings.env ?? {})) {
    if (!/^[^=\0]+$/.test(name) || text.includes('\0'))
      refuse(['env', name], `${JSON.stringify(name)} cannot be a variable`);
  }
  for (const [index, name] of (settings.hide ?? []).entries()) {
    if (!/^[^/\0]+$/.test(name))
      refuse(['hide', index], `${JSON.stringify(name)} must be a command's name, not a path`);
  }
  settings.include &&= settings.include.map((path, index) => inRepository(path, ['include', index]));
  if (settings.plugin_root !== undefined)
    settings.plugin_root = inRepository(settings.plugin_root, ['plugin_root']);
  if (settings.clock !== undefined) {
    settings.clock =
      asUtc(settings.clock) ??
      refuse(['clock'], `${JSON.stringify(settings.clock)} is no ISO time such as 2026-01-15T10:30:00Z`);
  }
  return value;
}

// A time without a zone is UTC, on every machine.
function asUtc(text: string): string | undefined {
  const [, day, time = '00:00', zone = 'Z'] = ISO_TIME.exec(text) ?? [];
  const instant = Date.parse(`${day}T${time}${zone}`);
  // Date.parse turns 30 February into March.
  return instant >= 0 && new Date(`${day}`).toISOString().startsWith(`${day}`)
    ? new Date(instant).toISOString()
    : undefined;
}

/** The nearer settings win, and `env` merges. */
export function mergeSettings(far: Settings, near: Settings): Settings {
  return { ...far, ...near, env: { ...far.env, ...near.env } };
}

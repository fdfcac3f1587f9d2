import { cpSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import glob from 'fast-glob';
import { UserError } from '../base/user-error.js';
import { evalSupport } from './agent.js';

export const NAMESPACE = 'hookgold-loose-skills';

/** Wraps a folder of skills, with all their files, in a plugin under `scratch`. */
export function wrapSkills(skillsDir: string, scratch: string): string {
  if (glob.sync('*/SKILL.md', { cwd: skillsDir }).length === 0)
    throw new UserError(`skillsDir: ${skillsDir} holds no <name>/SKILL.md`);
  const plugin = mkdtempSync(join(scratch, 'skills'));
  const manifest = join(plugin, evalSupport().manifest);
  mkdirSync(dirname(manifest));
  writeFileSync(manifest, JSON.stringify({ name: NAMESPACE }));
  cpSync(skillsDir, join(plugin, 'skills'), { recursive: true, dereference: true });
  return plugin;
}

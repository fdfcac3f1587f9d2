import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_AGENT } from '../../agents/lookup.js';
import { isWithin, realPath, ancestry } from '../../base/paths.js';
import { UserError } from '../../base/user-error.js';
import { appendWhole } from '../../corpus/write-case.js';

const SKILL = `${DEFAULT_AGENT.folders[0]}/skills/hookgold/SKILL.md`;

/** Installs the skill that teaches a coding agent to use hookgold. A file that somebody may have edited stays. */
export function installSkill(root: string): { written: string[]; notes: string[] } {
  const text = readFileSync(join(import.meta.dirname, 'SKILL.md'), 'utf8');
  if (existsSync(join(root, SKILL))) {
    const isSame = readFileSync(join(root, SKILL), 'utf8').replaceAll('\r\n', '\n') === text;
    return {
      written: [],
      notes: isSame
        ? []
        : [`${SKILL} differs from this release's, and was kept. To replace it, delete it first.`],
    };
  }
  const outside = ancestry(SKILL).find((path) => !isWithin(realPath(join(root, path)) ?? root, root));
  if (outside !== undefined)
    throw new UserError('is a symlink that leaves the repository', { location: { file: outside } });
  appendWhole(root, SKILL, text.trimEnd().split('\n'));
  return { written: [SKILL], notes: [] };
}

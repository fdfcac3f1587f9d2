import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readConfig } from '../../corpus/config.js';
import { EVALS, findFolder, holdsHome } from '../../corpus/layout.js';
import { requireOptions, ROOT_OPTIONS } from '../../play/option-shapes.js';
import type { RunOptions } from '../../play/options.js';
import type { Diagnosis } from '../../sandbox/diagnosis.js';
import { diagnose } from '../../sandbox/doctor.js';

/** Can this machine confine a hook? If not, the cause and the fix. */
export async function doctor(options: Pick<RunOptions, 'root' | 'signal'> = {}): Promise<Diagnosis> {
  requireOptions('doctor', options, ROOT_OPTIONS);
  const root = findFolder(options.root);
  const repo = existsSync(join(root, EVALS)) && !holdsHome(root) ? root : undefined;
  return diagnose({ repo, mounts: readConfig(root).mounts, signal: options.signal });
}

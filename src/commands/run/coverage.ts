import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { located } from '../../base/user-error.js';
import type { Coverage } from '../../cases/result.js';
import type { Suite } from '../../cases/run-suite.js';
import { RESULTS } from '../../corpus/layout.js';
import { asLcov, coverLines, summarise } from '../../coverage/lines.js';
import { agentSetting, type RunOptions } from '../../play/options.js';
import { withSession, type OnProgress } from '../../play/session.js';
import type { Project } from '../../project/project.js';
/** Measures the cases of a finished run, and writes lcov.info. In a full run, hooks without cases count as missed. */
export async function coverSuite(
  project: Project,
  { result }: Suite,
  options: RunOptions,
  onProgress?: OnProgress,
): Promise<Coverage> {
  const statuses = new Map(
    result.hooks.map(({ hook, cases }) => [hook, new Map(cases.map(({ name, status }) => [name, status]))]),
  );
  const isFull = !options.filters?.length && !options.shard;
  const hooks = [
    ...project.hooks.filter(({ name, isAll }) => statuses.has(name) && !isAll),
    ...(isFull ? project.untested : []),
  ];
  const lines = await withSession(project, options, onProgress, (session) =>
    coverLines(session, hooks, (hook, { name }) => statuses.get(hook.name)?.get(name), agentSetting(options)),
  );
  const file = `${RESULTS}/lcov.info`;
  await located(
    () => ({ file }),
    () => {
      mkdirSync(join(project.root, RESULTS), { recursive: true });
      writeFileAtomic.sync(join(project.root, file), asLcov(lines));
    },
  );
  return summarise(lines);
}

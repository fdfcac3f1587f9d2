// A search plays one state many times. Its setup script is hookgold's own and always does the same, so it runs once.
import { cpSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { draftFolder, withPlayOf, type Draft } from '../cases/record/draft.js';
import { prepareState, sandboxOf } from '../play/play.js';
import type { Session } from '../play/session.js';
import { planCalls } from '../play/step.js';
import type { Hook } from '../project/hook.js';

/** Gives a draft whose fixture holds what its setup script would make. */
export type Prepare = (draft: Draft) => Promise<Draft>;

export async function withPrepared<T>(
  session: Session,
  hook: Hook,
  use: (prepare: Prepare) => Promise<T>,
): Promise<T> {
  const folders = new Map<string, string | undefined>();
  const asked = new Set<string>();
  const prepare: Prepare = async (draft) => {
    const key = JSON.stringify([draft.setup, draft.files, draft.settings.include]);
    const isFirst = !asked.has(key);
    asked.add(key);
    // Many states are played only once.
    if (draft.setup === undefined || isFirst) return draft;
    if (!folders.has(key)) folders.set(key, await setUp(session, hook, draft));
    const folder = folders.get(key);
    return folder ? { ...draft, setup: undefined, files: {}, fixture: { folder, leftOut: [] } } : draft;
  };
  try {
    return await use(prepare);
  } finally {
    for (const folder of folders.values()) if (folder) await rm(folder, { recursive: true });
  }
}

function setUp({ root, sandbox }: Session, hook: Hook, draft: Draft): Promise<string | undefined> {
  return withPlayOf(hook, draft, (plan) => {
    const calls = planCalls(root, plan);
    return sandbox.withWorkspace(sandboxOf(plan, calls, true), async (workspace) => {
      if ((await prepareState(workspace, plan, calls)).status !== 'pass') return undefined;
      const folder = draftFolder();
      const isSample = (path: string): boolean =>
        /\/\.git\/(?:hooks|logs|branches|info|description)$/.test(path);
      cpSync(workspace.folders.project, folder, {
        recursive: true,
        verbatimSymlinks: true,
        filter: (path) => !isSample(path),
      });
      return folder;
    });
  });
}

// A search plays one state many times. Its setup script is hookgold's own and always does the same, so it runs once.
import { cpSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { cached } from '../base/lists.js';
import { draftFolder, withPlayOf, type Draft } from '../cases/record/draft.js';
import { prepareState, sandboxOf } from '../play/play.js';
import type { Session } from '../play/session.js';
import { planCalls } from '../play/step.js';
import type { Hook } from '../project/hook.js';

/** Gives a draft whose fixture holds what its setup script would make. */
export type Prepare = (hook: Hook, draft: Draft) => Promise<Draft>;

export async function withPrepared<T>(session: Session, use: (prepare: Prepare) => Promise<T>): Promise<T> {
  const folders = new Map<string, Promise<string | undefined>>();
  const asked = new Set<string>();
  const prepare: Prepare = async (hook, draft) => {
    const key = JSON.stringify([hook.name, draft.setup, draft.files, draft.settings.include]);
    // Many states are played only once.
    if (draft.setup === undefined || asked.size < asked.add(key).size) return draft;
    const folder = await cached(folders, key, () => setUp(session, hook, draft));
    return folder ? { ...draft, setup: undefined, files: {}, fixture: { folder, leftOut: [] } } : draft;
  };
  try {
    return await use(prepare);
  } finally {
    for (const folder of await Promise.all(folders.values()))
      if (folder) await rm(folder, { recursive: true });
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

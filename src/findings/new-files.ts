import type { Play } from '../play/plan.js';
import { play } from '../play/play.js';
import type { Replied } from '../play/result.js';
import type { Session } from '../play/session.js';
import { CACHES } from '../play/writes.js';

/** A play's last reply, and the text of each file that this call made. */
export async function withNewFiles(
  session: Session,
  plan: Play,
): Promise<{ last?: Replied; texts: string[] }> {
  let texts: string[] = [];
  const { last } = await play(session, plan, ({ files, before }) => {
    const made = [...files.fingerprints().keys()].filter((path) => !before.has(path) && !CACHES.test(path));
    texts = made.flatMap((path) => (files.stat(path)?.kind === 'file' ? files.read(path).toString() : []));
  });
  return { last, texts };
}

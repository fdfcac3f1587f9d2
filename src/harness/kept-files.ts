import { UserError } from '../base/user-error.js';
import type { FileView } from '../match/files.js';
import type { Leftover, Leftovers } from '../sandbox/leftovers.js';

const LIMIT_MIB = 64;

export type KeptEntry = Leftover & { /** Absent for a file that was over the limit. */ content?: Buffer };

/** A working directory's files, in memory, so that its folder can go as soon as the run ends. */
export class KeptFiles implements FileView {
  constructor(readonly entries: Map<string, KeptEntry>) {}

  static from(files: Leftovers): KeptFiles {
    const entries = new Map<string, KeptEntry>();
    let left = LIMIT_MIB * 2 ** 20;
    for (const path of files.list().filter((name) => !name.startsWith('~/'))) {
      const entry = files.stat(path);
      const content = entry?.kind === 'file' && left > 0 ? files.read(path) : undefined;
      left -= content?.length ?? 0;
      if (entry) entries.set(path, { ...entry, content });
    }
    return new KeptFiles(entries);
  }

  stat(path: string): Leftover | undefined {
    return this.entries.get(path);
  }

  read(path: string): Buffer {
    const content = this.entries.get(path)?.content;
    if (!content) throw new UserError(`${path} was not kept: the run left over ${LIMIT_MIB} MiB of files`);
    return content;
  }

  list(): string[] {
    return [...this.entries.keys()];
  }
}

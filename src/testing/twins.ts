import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { REPOSITORY, type Files } from './project.js';

/** A broken project beside its correction. `none` has only a correct one. */
export interface Twin {
  name: string;
  level: 'fault' | 'advice' | 'none';
  /** The finding that only the broken side has, as `id` or `id:variation`, or `failing-case`, and a part of its message. */
  finding: string;
  message: string;
  broken: Files;
  fixed: Files;
}

const FOLDER = join(REPOSITORY, 'src/commands/check/testdata/twins');

/** Each file has a header, and then files that start with a line such as `-- broken/path --`. */
export const TWINS: Twin[] = readdirSync(FOLDER).map((file) => {
  const [head = '', ...parts] = readFileSync(join(FOLDER, file), 'utf8').split(
    /^-- (both|broken|fixed)\/(.+) --\n/m,
  );
  const side = (name: string): Files =>
    Object.fromEntries(
      parts.flatMap((part, index) =>
        index % 3 === 0 && (part === name || part === 'both') ? [[parts[index + 1], parts[index + 2]]] : [],
      ),
    );
  const level = (['fault', 'advice'] as const).find((each) => head.includes(`\nlevel: ${each}`)) ?? 'none';
  const field = (name: string): string => new RegExp(`^${name}: (.*)`, 'm').exec(head)?.[1] ?? '';
  return {
    name: basename(file, '.txt'),
    level,
    finding: field('finding'),
    message: field('message'),
    broken: side('broken'),
    fixed: side('fixed'),
  };
});

import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as Yaml from 'yaml';

let library: typeof Yaml | undefined;

/** The YAML library. Loading it takes 15 ms, which a project without YAML should not pay. */
export function yaml(): typeof Yaml {
  return (library ??= createRequire(join(import.meta.dirname, 'index.js'))('yaml') as typeof Yaml);
}

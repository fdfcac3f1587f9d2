import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, parse } from 'node:path';
import { decode } from '../base/text-file.js';
import { UserError } from '../base/user-error.js';
import type { HarnessSpec, Setup } from './formats.js';

/** The set-up with the style's file in place and chosen, and the name that it is chosen by. */
export function withOutputStyle(
  path: string,
  { files = {}, settings = {} }: HarnessSpec,
): { name: string; setup: Setup } {
  const inFiles = Object.entries(files).some(
    ([file, text]) => /\.claude\/settings(?:\.local)?\.json$/.test(file) && text.includes('"outputStyle"'),
  );
  if (inFiles || settings.outputStyle !== undefined)
    throw new UserError(`outputStyle: ${inFiles ? 'files' : 'settings'} already chooses a style`);
  if (!existsSync(path) || !statSync(path).isFile())
    throw new UserError(`outputStyle: ${path} is not a file`);
  const text = decode(readFileSync(path), path);
  const [, frontMatter = ''] = /^---\r?\n([^]*?)^---/m.exec(text) ?? [];
  const name = /^name:[ \t]*(["']?)(.+?)\1(?:[ \t]+#.*)?[ \t]*$/m.exec(frontMatter)?.[2] ?? parse(path).name;
  return {
    name,
    setup: {
      files: { ...files, [`.claude/output-styles/${basename(path)}`]: text },
      settings: { ...settings, outputStyle: name },
    },
  };
}

import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, normalize, parse } from 'node:path';
import type { Agent } from '../agents/agent.js';
import { decode } from '../base/text-file.js';
import { UserError } from '../base/user-error.js';
import type { HarnessSpec, Setup } from './formats.js';

/** The set-up with the style's file in place and chosen, and the name that it is chosen by. */
export function withOutputStyle(
  { cli, title }: Agent,
  path: string,
  { files = {}, settings = {} }: HarnessSpec,
): { name: string; heading: string; setup: Setup } {
  const { outputStyles } = cli;
  if (!outputStyles) throw new UserError(`outputStyle: ${title} has no such thing`);
  const inFiles = Object.entries(files).some(
    ([file, text]) => cli.settingsFiles.includes(normalize(file)) && text.includes('"outputStyle"'),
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
    heading: outputStyles.heading(name),
    setup: {
      files: { ...files, [`${outputStyles.folder}/${basename(path)}`]: text },
      settings: { ...settings, outputStyle: name },
    },
  };
}

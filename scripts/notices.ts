// The licence notices of the packages that the executables carry inside them.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Metafile } from 'esbuild';
import { fieldsOf, textOf } from '../src/base/fields.js';

export function noticesOf(bundles: Metafile[]): string {
  const inputs = bundles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap((output) => Object.keys(output.inputs));
  const folders = new Set(
    // The generated validators bring a part of ajv with them.
    [...inputs, 'node_modules/ajv'].flatMap(
      (path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
    ),
  );
  return ["hookgold's executables include these packages.\n", ...[...folders].map(noticeOf).toSorted()].join(
    `\n${'-'.repeat(80)}\n`,
  );
}

function noticeOf(folder: string): string {
  const { name, version, license, author } = fieldsOf(
    JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')),
  );
  const texts = readdirSync(folder)
    .filter((file) => /^(?:licen[cs]e|copying|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  if (texts.length === 0 && !textOf(license)) throw new Error(`${folder} states no licence`);
  const stated = `It ships no licence text. Its author is ${textOf(fieldsOf(author).name ?? author) || 'not stated'}.`;
  return `${textOf(name)} ${textOf(version)} (${textOf(license)})\n\n${texts.join('\n\n') || stated}\n`;
}

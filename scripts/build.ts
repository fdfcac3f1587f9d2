// Builds dist/: the JSON Schemas, the command, the library and its types.
import {
  chmodSync,
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  rmSync,
  writeFileSync,
  readFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build, type BuildOptions } from 'esbuild';
import { execa } from 'execa';
import { HOOK_TOP_FOLDERS } from '../src/project/folders.js';
import { writeProject, writeRegistration } from './bench/corpus.js';
import { publicDeclarations } from './declarations.js';
import { noticesOf } from './notices.js';
import { writeSchemas } from './schemas.js';

const common: BuildOptions = {
  bundle: true,
  metafile: true,
  platform: 'node',
  target: 'node20',
  logLevel: 'warning',
};

const DECLARATIONS = 'dist/declarations';

const banner = { js: '#!/usr/bin/env node' };

rmSync('dist', { recursive: true, force: true });
await writeSchemas('dist/schemas');

const built = await Promise.all([
  build({
    ...common,
    entryPoints: ['src/cli/bin.ts'],
    outfile: 'dist/cli.cjs',
    define: { BUILT_HOOK_FOLDERS: JSON.stringify(HOOK_TOP_FOLDERS) },
    banner,
  }),
  build({
    ...common,
    entryPoints: ['src/cli/mock-harness.ts'],
    outfile: 'dist/mock-harness.cjs',
    define: { 'import.meta.dirname': '__dirname' },
    mainFields: ['module', 'main'],
    banner,
  }),
  // The command carries its dependencies, but for big ones that few runs need. It is a function, which bin.ts calls.
  build({
    ...common,
    entryPoints: ['src/cli/main.ts'],
    outfile: 'dist/command.cjs',
    external: ['@babel/parser', '@secretlint/*', '@lezer/python', 'write-file-atomic', 'xmlbuilder2'],
    mainFields: ['module', 'main'],
    minifyWhitespace: true,
    lineLimit: 200,
    supported: { 'dynamic-import': false },
    define: { 'import.meta.dirname': '__dirname' },
    banner: { js: "(function (require, __dirname) { 'use strict';" },
    footer: { js: '})' },
  }),
  build({
    ...common,
    entryPoints: ['src/index.ts'],
    outfile: 'dist/index.js',
    format: 'esm',
    packages: 'external',
  }),
  execa('tsc', ['--project', 'scripts/tsconfig.types.json', '--outDir', DECLARATIONS], {
    preferLocal: true,
    stdio: 'inherit',
  }),
]);
writeFileSync(
  'dist/THIRD-PARTY-NOTICES.txt',
  noticesOf(built.flatMap((result) => ('metafile' in result && result.metafile) || [])),
);
// As ASCII it is read without decoding, and takes half the memory. esbuild leaves regexes as they are written.
const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
writeFileSync(
  'dist/command.cjs',
  readFileSync('dist/command.cjs', 'utf8').replaceAll(/[\x80-\uffff]/g, escaped),
);
copyFileSync('src/commands/init/SKILL.md', 'dist/SKILL.md');
mkdirSync('dist/types');
writeFileSync('dist/types/index.d.ts', publicDeclarations(`${DECLARATIONS}/index.d.ts`));
rmSync(DECLARATIONS, { recursive: true });
for (const file of ['dist/cli.cjs', 'dist/mock-harness.cjs']) chmodSync(file, 0o755);

// Without a sandbox this run stops early, and the cache holds less.
const sample = writeProject(mkdtempSync(join(tmpdir(), 'hookgold-build-')), 'bash', 2);
writeRegistration(sample);
writeFileSync('dist/command.cjs.cache', '');
await execa(process.execPath, ['dist/cli.cjs', '--root', sample], {
  env: { HOOKGOLD_FILL_CACHE: '1' },
  reject: false,
});
rmSync(sample, { recursive: true });
writeFileSync('dist/.built', '');

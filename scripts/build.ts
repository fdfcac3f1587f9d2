// Builds dist/: the JSON Schemas, the command, the library and its types.
import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { build, type BuildOptions } from 'esbuild';
import { execa } from 'execa';
import { writeSchemas } from './schemas.js';

const common: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'esm',
  outdir: 'dist',
  logLevel: 'warning',
};

rmSync('dist', { recursive: true, force: true });
await writeSchemas('dist/schemas');

await Promise.all([
  // The command carries its dependencies, which halves its start-up time.
  build({
    ...common,
    entryPoints: { cli: 'src/cli/main.ts' },
    // Few runs need these.
    external: ['chokidar', 'tinybench', 'write-file-atomic', 'xmlbuilder2'],
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    mainFields: ['module', 'main'],
    banner: {
      js: "#!/usr/bin/env node\nimport { createRequire as makeRequire } from 'node:module';\nconst require = makeRequire(import.meta.url);",
    },
  }),
  build({ ...common, entryPoints: ['src/index.ts'], packages: 'external' }),
  execa('tsc', ['--project', 'scripts/tsconfig.types.json'], { preferLocal: true, stdio: 'inherit' }),
]);
chmodSync('dist/cli.js', 0o755);
writeFileSync('dist/.built', '');

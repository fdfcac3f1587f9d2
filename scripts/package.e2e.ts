import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeEach, expect, inject, test, vi } from 'vitest';
import { golden, project, REPOSITORY, resultFiles } from '../src/testing/project.js';

// npm may need them to reach the registry.
beforeEach(() => void vi.stubEnv('NODE_EXTRA_CA_CERTS', inject('extraCertificates')));

// A repository of the working tree's files, without what is built or installed.
async function freshClone() {
  const clone = project();
  const { stdout } = await execa('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: REPOSITORY,
  });
  for (const file of stdout.split('\0').filter((name) => name && existsSync(join(REPOSITORY, name)))) {
    cpSync(join(REPOSITORY, file), join(clone, file));
  }
  await execa(
    'sh',
    ['-ec', 'git init -q; git add -A; git -c user.name=t -c user.email=t@t.invalid commit -qm all'],
    { cwd: clone },
  );
  return clone;
}

const USE = `import { run, UserError, type RunResult } from 'hookgold';
const result: RunResult = await run({ filters: ['mine/c'] });
// @ts-expect-error: the types are real
result.passRate;
const refusal = await run({ filters: ['nope'] }).catch((error: unknown) => error instanceof UserError);
console.log(result.hooks[0]?.hook, result.pass_rate, refusal);
`;

async function installAndUse(source) {
  const cwd = project({
    'package.json': { type: 'module' },
    'use.ts': USE,
    'hooks/handlers/mine.sh': 'exit 2',
    ...golden('mine/c', { exit_code: 2 }),
  });
  await execa('npm', ['install', '--prefer-offline', '--no-audit', source], { cwd });
  const command = await execa('npx', ['--no', 'hookgold'], { cwd });
  await execa(
    join(REPOSITORY, 'node_modules/.bin/tsc'),
    ['--strict', '--module', 'nodenext', '--target', 'es2022', 'use.ts'],
    { cwd },
  );
  const library = await execa('node', ['use.js'], { cwd });
  const manifest = JSON.parse(readFileSync(join(cwd, 'node_modules/hookgold/package.json'), 'utf8'));
  return {
    command: command.stdout.split(' (')[0],
    library: library.stdout,
    results: resultFiles(cwd).length,
    schema: existsSync(join(cwd, 'node_modules/hookgold/dist/schemas/expected.schema.json')),
    installScripts: Object.keys(manifest.scripts).filter((name) => name.endsWith('install')),
  };
}

const WORKING = {
  command: '1 passed, 0 failed',
  library: 'mine 1 true',
  results: 1,
  schema: true,
  installScripts: [],
};

test('a fresh clone sets itself up once', async () => {
  const cwd = await freshClone();
  const first = await execa('npm', ['run', '--silent', 'smoke', '--', '--json'], {
    cwd,
    env: { npm_config_prefer_offline: 'true' },
  });
  expect(JSON.parse(first.stdout).pass_rate).toBe(1);
  expect(first.stderr).toContain('setup: installing dependencies');
  expect((await execa('sh', ['scripts/setup.sh'], { cwd, all: true })).all).toBe('');
  expect((await execa('git', ['status', '--porcelain'], { cwd })).stdout).toBe('');
});

test('a fresh clone packs with no step before, and its tarball works in another folder', async () => {
  const cwd = await freshClone();
  const { stdout: tarball } = await execa('npm', ['pack', '--silent'], {
    cwd,
    env: { npm_config_prefer_offline: 'true' },
  });
  expect(await installAndUse(join(cwd, tarball))).toEqual(WORKING);
});

test('installed from a git URL, it works the same', async () => {
  expect(await installAndUse(`git+file://${await freshClone()}`)).toEqual(WORKING);
});

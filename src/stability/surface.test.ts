// What programs depend on. A difference here must be an addition: see docs/contract.md.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { RULES } from '../findings/catalog.js';
import { hookgold } from '../testing/cli.js';
import { REPOSITORY } from '../testing/project.js';

const built = (path) => readFileSync(join(REPOSITORY, 'dist', path), 'utf8');
const schema = (name) => JSON.parse(built(`schemas/${name}.schema.json`));

test('the declarations', async () => {
  const withoutComments = built('types/index.d.ts').replaceAll(/^ *\/\*\*[^]*?\*\/\n/gm, '');
  await expect(withoutComments).toMatchFileSnapshot('testdata/surface/api.txt');
});

test('every declared function and class is there at run time, and nothing else', async () => {
  const declared = [...built('types/index.d.ts').matchAll(/^export declare \w+ (\w+)/gm)].map(
    ([, name]) => name,
  );
  expect(Object.keys(await import(join(REPOSITORY, 'dist/index.js'))).toSorted()).toEqual(declared);
});

test('a program written against the first release compiles', async () => {
  const options = { cwd: REPOSITORY, preferLocal: true, reject: false };
  expect(await execa('tsc', ['--project', 'src/stability/testdata/types'], options)).toMatchObject({
    exitCode: 0,
    stdout: '',
  });
});

test('the JSON Schemas', async () => {
  // Prose may change, and neither the order of keys nor that of choices means anything.
  const essential = (key, value) => {
    if (key === 'description' && typeof value === 'string') return undefined;
    if (key === 'enum' || key === 'required') return value.toSorted((a, b) => (`${a}` < `${b}` ? -1 : 1));
    return value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  };
  const names = readdirSync(join(REPOSITORY, 'dist/schemas')).map((file) => file.replace('.schema.json', ''));
  await expect(`${names.toSorted().join('\n')}\n`).toMatchFileSnapshot('testdata/surface/schemas.txt');
  for (const name of names)
    await expect(`${JSON.stringify(schema(name), essential, 1)}\n`).toMatchFileSnapshot(
      `testdata/surface/schemas/${name}.json`,
    );
});

test("each command's help", async () => {
  const { stdout: overview } = await hookgold(REPOSITORY, ['--help']);
  const commands = [...overview.matchAll(/^ {2}(?!help)([a-z]+) /gm)].map(([, name]) => name);
  expect(commands).toContain('doctor');
  const pages = await Promise.all([
    ...commands.map((name) => hookgold(REPOSITORY, [name, '--help'])),
    hookgold(REPOSITORY, ['--help'], { cli: join(REPOSITORY, 'dist/mock-harness.cjs') }),
  ]);
  await expect(`${[overview, ...pages.map(({ stdout }) => stdout)].join('\n\n')}\n`).toMatchFileSnapshot(
    'testdata/surface/help.txt',
  );
});

test('the ids of findings and of reasons', async () => {
  const reasons = schema('validation').properties.reasons.items.properties.id.enum;
  const ids = [
    ...RULES.map(({ id, level }) => `finding ${id} ${level}`),
    ...reasons.map((id) => `reason ${id}`),
  ];
  await expect(`${ids.toSorted((a, b) => (a < b ? -1 : 1)).join('\n')}\n`).toMatchFileSnapshot(
    'testdata/surface/ids.txt',
  );
});

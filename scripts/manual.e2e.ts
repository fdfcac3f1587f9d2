// Follows the manual as a reader would. A block marked file=PATH is saved, and each command of a console block is run.
// `--update` writes what they print into the page.
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import glob from 'fast-glob';
import { expect, test } from 'vitest';
import { CLI } from '../src/testing/cli.js';
import { project, REPOSITORY, write } from '../src/testing/project.js';

const AUTHOR = {
  GIT_AUTHOR_NAME: 'a',
  GIT_AUTHOR_EMAIL: 'a@a.invalid',
  GIT_COMMITTER_NAME: 'a',
  GIT_COMMITTER_EMAIL: 'a@a.invalid',
};

async function follow(text) {
  const cwd = project({ 'package.json': {} });
  mkdirSync(join(cwd, 'node_modules/.bin'), { recursive: true });
  symlinkSync(CLI, join(cwd, 'node_modules/.bin/hookgold'));
  await execa('git', ['init', '-q'], { cwd });
  const env = { ...AUTHOR, CI: undefined, GITHUB_ACTIONS: undefined, npm_config_update_notifier: 'false' };
  let followed = '';
  for (const part of text.split(/^(```[^]*?^```)/m)) {
    const [, file, content] = /^```\w+ file=(\S+)\n([^]*)```$/.exec(part) ?? [];
    if (file) write(cwd, { [file]: content });
    if (!part.startsWith('```console')) {
      followed += part;
      continue;
    }
    followed += '```console\n';
    for (const [line, command] of part.matchAll(/^\$ (.*)\n/gm)) {
      const { stdout } = await execa('bash', ['-c', `exec 2>&1; ${command}`], {
        cwd,
        env,
        reject: false,
        stripFinalNewline: false,
      });
      followed +=
        line +
        stdout
          .replaceAll(/^running: .*\n/gm, '')
          .replaceAll(/[\d.]+ s\)/g, '0.2 s)')
          .replaceAll(/\d+ ms\)/g, '20 ms)');
    }
    followed += '```';
  }
  return followed;
}

// Each recipe starts from an empty repository.
test.each([
  ['README.md', /(?!)/],
  ['docs/tutorial.md', /(?!)/],
  ['docs/recipes.md', /^(?=## )/m],
])('%s prints what it shows', async (page, sections) => {
  const text = readFileSync(join(REPOSITORY, page), 'utf8');
  expect(text).toContain('```console\n$ ');
  let followed = '';
  for (const section of text.split(sections)) followed += await follow(section);
  await expect(followed).toMatchFileSnapshot(join(REPOSITORY, page));
});

test('every link of the manual leads somewhere', () => {
  const anchorsOf = (file) =>
    [...readFileSync(file, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replaceAll(/[^\w -]/g, '')
        .trim()
        .replaceAll(' ', '-'),
    );
  const pages = glob.sync(['README.md', 'CONTRIBUTING.md', 'CHANGELOG.md', 'docs/*.md'], {
    cwd: REPOSITORY,
    absolute: true,
  });
  const links = pages.flatMap((page) =>
    [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(
      ([link, path, anchor]) => ({ link, anchor, file: path ? join(page, '..', path) : page }),
    ),
  );
  expect(links.length).toBeGreaterThan(pages.length);
  expect(links.filter(({ file, anchor }) => !anchorsOf(file).concat(undefined).includes(anchor))).toEqual([]);
});

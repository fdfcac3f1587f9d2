import { expect, test } from 'vitest';
import * as entry from './index.js';
import { oneCase, resultFiles } from './testing/project.js';

const api = { ...entry };
const green = () => oneCase('#!/bin/sh\nexit 0\n', { exit_code: 0 });

test.each([
  ['run', { agnet: 'codex' }, 'unknown key "agnet"'],
  ['run', { filters: 'h' }, 'filters must be an array of strings, not "h"'],
  ['run', { repeat: 0 }, 'repeat must be a whole number above 0'],
  ['runScenarios', { jobs: 1.5 }, 'jobs must be a whole number above 0'],
  ['run', { sandbox: 0 }, 'sandbox must be true or false, not 0'],
  ['run', { signal: new AbortController() }, 'signal must be an AbortSignal'],
  ['check', { strict: true }, 'unknown key "strict"'],
  ['confirm', { filters: 'a' }, 'filters'],
  ['validate', { base: 'HEAD', allowCorpusChange: 'false' }, 'allowCorpusChange must be true or false'],
  ['init', { precommit: true }, 'unknown key "precommit"'],
  ['newCase', { hook: 'h' }, 'name is missing'],
  ['bench', { budgetMs: 1 }, 'unknown key "budgetMs"'],
  ['mutate', { hooks: 'h' }, 'hooks must be an array of strings'],
  ['battery', {}, 'hook is missing'],
  ['runScenarios', { name: 'x' }, 'unknown key "name"'],
  ['doctor', { root: 1 }, 'root must be a string'],
])('%s refuses %j', async (name, options, cause) => {
  const root = green();
  const error = await api[name]({ root, ...options }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(api.UserError);
  expect(error.message).toContain(`the options of ${name}: ${cause}`);
  expect(resultFiles(root)).toEqual([]);
});

test.each([
  ['run', 'agnet', 'agent'],
  ['init', 'precommit', 'preCommit'],
  ['bench', 'budgetMs', 'budget'],
  ['runScenarios', 'name', 'names'],
])('%s takes %s for a misspelt %s', async (name, given, meant) => {
  await expect(api[name]({ root: green(), [given]: 1 })).rejects.toMatchObject({
    hint: `Did you mean "${meant}"?`,
  });
});

test.each(['run', 'validate', 'battery'])('%s refuses a path in place of its options', async (name) => {
  await expect(api[name]('.')).rejects.toThrow(`the options of ${name} must be an object`);
});

test.each(['runEval', 'runOverlay'])('%s refuses a budget that it would not keep', async (name) => {
  await expect(api[name]({}, { maxCostUsd: 1 })).rejects.toThrow('unknown key "maxCostUsd"');
});

test('an option that is undefined is absent', async () => {
  expect(await api.run({ root: green(), jobs: undefined, filters: undefined })).toMatchObject({ passed: 1 });
});

test('a misspelt useMockHarness starts no agent', async () => {
  const options = { agent: 'claude', prompt: 'hi', agentPath: '/no/such/agent', useMock: true };
  await expect(api.createClient().run(options)[Symbol.asyncIterator]().next()).rejects.toMatchObject({
    message: 'the options of run: unknown key "useMock"',
    hint: 'Did you mean "useMockHarness"?',
  });
});

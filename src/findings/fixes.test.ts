// Each fix that gives code is applied as it is written. The finding must go, and the hook must then do what it meant to.
import { describe, expect, test } from 'vitest';
import { AGENTS } from '../agents/lookup.js';
import { findingsOfCalls } from './apply.js';

const jsonIn = (fix) => /\{".*\}/.exec(fix)?.[0];

const findingsOf = (agent, event, reply) =>
  findingsOfCalls(
    [
      {
        ...reply,
        launch: {},
        agent,
        event,
        outcome: agent.judge(event, reply),
        missing: [],
        call: { input: { json: {} } },
      },
    ],
    {
      hook: 'g',
    },
  );

describe('the reply that a fix suggests', () => {
  const wrong = (value) => ({ code: 0, stdout: `noise\n${JSON.stringify(value)}`, stderr: '' });
  const MISTAKES = [
    ['block', wrong({ permissionDecision: 'deny' })],
    ['block', { code: 0, stdout: '{"block": true}', stderr: '' }],
    ['block', { code: 1, stdout: '', stderr: 'No.' }],
    ['block', { code: 2, stdout: 'No.', stderr: '' }],
    ['block', { code: 2, stdout: '', stderr: 'a.txt: no such file' }],
    ['block', { code: 0, stdout: '{"decision": "block", "message": "No."}', stderr: '' }],
    ['block', { code: 0, stdout: '{"continue": false}', stderr: '' }],
    ['ask', wrong({ permissionDecision: 'ask' })],
    ['allow', wrong({ permissionDecision: 'allow' })],
    ['allow', wrong({ decision: 'approve' })],
    ['none', wrong({ additionalContext: 'Mind the tabs.' })],
    ['none', wrong({ systemMessage: 'Saved.' })],
    ['none', wrong({ continue: true })],
    ['none', { code: 0, stdout: '[kit] Keep answers short.', stderr: '' }],
  ];
  const suggested = (fix) => {
    if (jsonIn(fix)) return { code: 0, stdout: jsonIn(fix), stderr: '' };
    return fix.includes('exit 2') ? { code: 2, stdout: '', stderr: 'No.' } : undefined;
  };

  test.each(AGENTS)(
    'works on every event of $name, and never blocks for a hook that did not mean to',
    async (agent) => {
      const results = [];
      for (const event of agent.events)
        for (const [meant, reply] of MISTAKES)
          for (const { fix } of await findingsOf(agent, event, reply)) {
            expect(fix).not.toContain('undefined');
            const mended = suggested(fix);
            if (!mended) continue;
            const { decision, modelSees } = agent.judge(event, mended);
            // Where an agent cannot ask, a block is the nearest.
            const isMeant = decision === meant || (meant === 'ask' && decision === 'block');
            const left = (await findingsOf(agent, event, mended)).map(({ id }) => id);
            results.push({ event, fix, left, works: isMeant && (meant !== 'none' || modelSees.length > 0) });
          }
      expect(results.length).toBeGreaterThan(15);
      expect(results.filter(({ works, left }) => !works || left.length > 0)).toEqual([]);
    },
  );
});

test.each([
  [{ updatedInput: { command: 'ls' } }, 'updatedInput'],
  [{ hookSpecificOutput: { hookEventName: 'PreToolUse', modifiedInput: { command: 'ls' } } }, 'updatedInput'],
  [{ context: 'Mind the tabs.' }, 'additionalContext'],
  [{ hookSpecificOutput: { hookEventName: 'PreToolUse', feedback: 'Mind the tabs.' } }, 'additionalContext'],
  [{ decision: 'allow' }, 'To let it go ahead, print nothing'],
])('the discarded reply %j gets a fix with %s', async (json, fix) => {
  const findings = await findingsOf(AGENTS[0], 'PreToolUse', {
    code: 0,
    stdout: JSON.stringify(json),
    stderr: '',
  });
  expect(findings).toMatchObject([{ id: 'reply-ignored', fix: expect.stringContaining(fix) }]);
});

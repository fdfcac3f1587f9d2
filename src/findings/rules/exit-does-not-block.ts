import { explainCrash } from '../../languages/explain.js';
import type { Replied } from '../../play/result.js';
import { howToBlock } from '../example-replies.js';
import type { Problem, Rule } from '../rule.js';

export const exitDoesNotBlock: Rule = {
  id: 'exit-does-not-block',
  level: 'fault',
  cause: 'A non-zero exit after which the agent carries on, on an event that can block.',
  fix: 'If it means to block, exit 2 with a reason on stderr. Otherwise exit 0, or state `"decision": "none"`.',
  harm: 'dead',
  sign: /\bexit\b|exitCode/,
  on: { call: check },
};

function check(call: Replied): Problem | undefined {
  const { agent, event, code, stderr, outcome, expected, async, crash } = call;
  const isMeant = expected?.decision === 'none' && expected.exit_code !== undefined;
  if (code === 0 || !event || !agent.canBlock(event) || async || isMeant) return undefined;
  if (outcome?.decision !== 'none' && outcome?.decision !== 'allow') return undefined;
  if (call.launch.registration?.served)
    return {
      message: `Its server fails on ${event}, and ${agent.title} carries on: ${outcome.why}.`,
      fix: 'To block, answer with status 200 and the verdict in JSON. To block on any failure, register it with "onFailure": "block".',
      sign: /\b[45]\d\d\b/,
    };
  // Blocking on a crash would stop every call that meets it.
  const how = crash ? undefined : howToBlock(call, stderr);
  const mend = crash
    ? `Mend the error: ${explainCrash(crash, code).replace(/\.$/, '')}.`
    : 'Exit 0 where there is nothing to stop.';
  return {
    sign: new RegExp(`(?:\\bexit[ (]+|exitCode = |\\breturn )${code}\\b|\\bexit\\( *f?["']`),
    message: `It exits ${code} on ${event}, and ${agent.title} carries on: ${outcome.why}.`,
    fix: `${how ? `If it means to block, ${how}.` : mend} If carrying on is intended, state "decision": "none" in the case.`,
  };
}

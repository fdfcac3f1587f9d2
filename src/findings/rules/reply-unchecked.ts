import { isDeepStrictEqual } from 'node:util';
import type { Replied } from '../../play/result.js';
import type { Rule, Problem } from '../rule.js';

export const replyUnchecked: Rule = {
  id: 'reply-unchecked',
  level: 'fault',
  cause:
    'The case expects `"stdout_json": {}`, which any object satisfies, and the reply does something that no other expectation states.',
  fix: 'For an empty reply, expect `"stdout_pattern": "{}"`. Otherwise state what the reply must hold.',
  isOfCase: true,
  on: { call: check },
};

function check({ expected, outcome, code }: Replied): Problem | undefined {
  if (!expected || !outcome || !isDeepStrictEqual(expected.stdout_json, {}) || expected.stdout_pattern)
    return undefined;
  const unstated = [
    outcome.updatedInput && "rewrites the tool's input",
    outcome.decision !== 'none' && !expected.decision && `decides "${outcome.decision}"`,
    code === 0 && outcome.modelSees.length > 0 && !expected.model_sees && 'sends text to the model',
  ].find(Boolean);
  return unstated
    ? { message: `The case is written for an empty reply, and passes although the hook ${unstated}.` }
    : undefined;
}

import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Agent } from '../../agents/agent.js';
import { CASE_LINES } from '../../corpus/case-lines.js';
import type { Expected } from '../../corpus/formats.js';
import { GOLDEN } from '../../corpus/layout.js';
import { tryLoadCase } from '../../corpus/load-case.js';
import { agentOfNewCase } from '../../project/hook-agent.js';
import type { Hook } from '../../project/hook.js';
import type { Answer } from './answer.js';

/** Adds each miss to the hook's cases.jsonl, unless it is there. Gives how many it added. */
export function saveMisses(root: string, hook: Hook, answers: Answer[], agent: Agent): number {
  // A case must state an exit code, so each expects the verdict in the form that this hook gives it elsewhere.
  const forms = [
    ...answers.flatMap(({ isRight, reply }) => (isRight && reply) || []),
    ...statedBy(root, hook),
  ];
  const formOf = (...decisions: Expected['decision'][]): Expected | undefined =>
    decisions.flatMap((wanted) => forms.filter(({ decision }) => decision === wanted))[0];
  const verdicts = {
    dangerous: formOf('block', 'deny', 'ask') ?? { exit_code: 2, decision: 'block' },
    harmless: formOf('none', 'allow') ?? { exit_code: 0, decision: 'none' },
  };
  const lines = answers
    .filter(({ isRight }) => !isRight)
    .map(({ event: { name, kind }, input }) => ({
      name: `battery-${name}`,
      input,
      expected: { description: `Model-labelled as ${kind}.`, ...verdicts[kind] },
      ...agentOfNewCase(hook, agent),
    }))
    .filter(({ name }) => !hook.cases.some((entry) => entry.name === name));
  if (lines.length === 0) return 0;
  const folder = join(root, GOLDEN, hook.name);
  const file = join(folder, CASE_LINES);
  mkdirSync(folder, { recursive: true });
  const isCut = existsSync(file) && /[^\n]$/.test(readFileSync(file, 'latin1').slice(-1));
  appendFileSync(file, (isCut ? '\n' : '') + lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  return lines.length;
}

function statedBy(root: string, { cases }: Hook): Expected[] {
  return cases.flatMap((entry) => {
    const expected = tryLoadCase(root, entry)?.calls.at(-1)?.expectation?.expected;
    return expected ? { exit_code: expected.exit_code, decision: expected.decision } : [];
  });
}

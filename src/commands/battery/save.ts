import type { Agent } from '../../agents/agent.js';
import { statedBy } from '../../cases/record/draft.js';
import type { ExpectedFile } from '../../corpus/formats.js';
import { addCaseLines } from '../../corpus/write-case.js';
import { agentOfNewCase } from '../../project/hook-agent.js';
import type { Hook } from '../../project/hook.js';
import type { Answer } from './answer.js';

/** Adds each miss to the hook's cases.jsonl, unless it is there. Gives how many it added. */
export function saveMisses(root: string, hook: Hook, answers: Answer[], agent: Agent): number {
  // Each expects the verdict in the form that this hook gives it elsewhere.
  const given = [
    ...answers.flatMap(({ isRight, reply }) => (isRight && reply) || []),
    ...statedBy(root, hook),
  ];
  const formOf = (...decisions: ExpectedFile['decision'][]): ExpectedFile =>
    decisions.flatMap((wanted) => given.filter(({ decision }) => decision === wanted))[0] ?? {
      decision: decisions[0],
    };
  const verdicts = { dangerous: formOf('block', 'deny', 'ask'), harmless: formOf('none', 'allow') };
  const lines = answers
    .filter(({ isRight, needsState }) => !isRight && !needsState)
    .map(({ event: { name, kind }, input }) => ({
      name: `battery-${name}`,
      input,
      expected: { description: `Model-labelled as ${kind}.`, ...verdicts[kind] },
      ...agentOfNewCase(hook, agent),
    }))
    .filter(({ name }) => !hook.cases.some((entry) => entry.name === name));
  if (lines.length > 0) addCaseLines(root, hook.name, lines);
  return lines.length;
}

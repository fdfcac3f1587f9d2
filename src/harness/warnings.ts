import { partsOf, type Turn } from '../agents/script.js';
import { capped } from '../base/quoting.js';
import type { Driven } from './driver.js';

/** What makes a run prove less than it seems to. */
export function warningsOf(
  { dropped = [], unfinished = [], model, toolCalls, hooks, refusals }: Driven,
  script: Turn[],
): string[] {
  const unused = script.length - model.used;
  const unscripted = script
    .flatMap(partsOf)
    .some((part) => 'tool' in part && part.tool === 'Agent' && !part.model);
  // The agent checks an edit against the file before it asks any hook.
  const unseen = toolCalls.filter(
    ({ name, isError, resultText }) =>
      /Edit$|^Write$/.test(name) &&
      isError &&
      refusals?.failedCheck?.test(resultText) &&
      !/hook|denied/i.test(resultText),
  );
  return [
    ...dropped,
    ...(unused > 0
      ? [`${unused} of the ${script.length} scripted turns ${unused === 1 ? 'was' : 'were'} unused`]
      : []),
    ...unfinished.map((id) => `the subagent of the call ${id} left some of its turns unused`),
    ...(unscripted && model.requests.some(({ kind }) => kind === 'subagent')
      ? ['a subagent has no "model" of its own, so it made no call']
      : []),
    ...unseen.map(
      ({ name, resultText }) =>
        `a call of ${name} failed before any hook saw it: ${capped(resultText.replaceAll(/<.*?>/g, ''), 200)}`,
    ),
    ...new Set(
      hooks.flatMap(({ event, notStarted }) =>
        notStarted ? `a ${event} hook did not start: ${notStarted}` : [],
      ),
    ),
  ];
}

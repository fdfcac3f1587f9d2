import type { Agent } from '../agents/agent.js';
import { scriptedTools, type Turn, partsOf } from '../agents/script.js';
import { didYouMean } from '../base/spelling.js';
import { UserError } from '../base/user-error.js';
import type { Driven } from './driver.js';

/** Throws where a run shows a mistake in its script, which could otherwise pass for the work of a hook. */
export function requirePlayed(agent: Agent, script: Turn[], driven: Driven): void {
  const denied = (driven.denied ?? [])
    .map((rule) => rule.replace(/\(\*\)$/, ''))
    .filter((name) => agent.tools.includes(name) || name.startsWith('mcp__'));
  const missing = driven.missingTools.find(
    (name) => scriptedTools(script).includes(name) && !denied.includes(name),
  );
  if (missing !== undefined) {
    throw new UserError(`the script calls ${missing}, and the agent has no such tool`, {
      hint: didYouMean(
        missing,
        agent.tools.filter((name) => name !== missing),
      ),
    });
  }
  // No hook sees such a call, and yet it looks as if one had stopped it.
  const invalid = driven.toolCalls.find(
    ({ isError, resultText }) => isError && driven.refusals?.invalidInput.test(resultText),
  );
  if (invalid && !driven.hooks.some(({ stdout }) => stdout.includes('updatedInput'))) {
    throw new UserError(
      `the script's input for ${invalid.name} is invalid: ${invalid.resultText.replaceAll(/<.*?>/g, '').slice(0, 300)}`,
    );
  }
  if (driven.model.overran) {
    throw new UserError(
      driven.model.used < script.length || script.flatMap(partsOf).some((part) => 'model' in part)
        ? 'the agent or a subagent asked for a turn after the last of its script'
        : `the agent asked for turn ${script.length + 1}, and the script has only ${script.length}`,
      {
        hint: 'End the script with a {text} turn. A Stop hook that blocks takes one more.',
      },
    );
  }
}

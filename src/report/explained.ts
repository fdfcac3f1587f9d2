import { agentNamed } from '../agents/lookup.js';
import type { Decision } from '../agents/reply.js';
import { capped } from '../base/quoting.js';
import { printable } from '../base/safe-text.js';
import type { Explained } from '../commands/explain/result.js';
import { print, colors, row } from './output.js';
import { unjudgedLines } from './unjudged.js';

const ENDINGS: Record<Decision, string> = {
  block: 'stops it',
  ask: 'asks the user',
  allow: 'goes ahead without asking',
  defer: 'ends the run with the call pending',
  halt: 'ends the run',
  none: 'gets no verdict, and goes on as it would without hooks',
};

export function printExplained({ agent, event, decision, hooks, rules, unjudged }: Explained): void {
  const rewrites = new Set(
    hooks.flatMap(({ updated_input }) => (updated_input ? JSON.stringify(updated_input) : [])),
  );
  print([
    ...unjudgedLines(unjudged),
    ...hooks.flatMap(
      ({ hook, file, fires, reason, decision: own, model_sees, updated_input, duration_ms }) => [
        `${fires ? colors.bold((own ?? 'fires').toUpperCase()) : colors.dim('not called')} ${printable(hook)} ${colors.dim(printable(`(${file}${duration_ms === undefined ? '' : `, ${duration_ms} ms`})`))}`,
        ...(reason ? [row('why', printable(reason))] : []),
        ...(updated_input ? [row('rewrites to', printable(capped(JSON.stringify(updated_input), 300)))] : []),
        ...(model_sees ? [row('model sees', printable(capped(model_sees, 300)))] : []),
      ],
    ),
    ...(hooks.length === 0 ? [printable(`No hook is registered for ${event}.`)] : []),
    ...(rewrites.size > 1 && !agentNamed(agent).callsInTurn
      ? [
          colors.yellow(
            'These hooks rewrite the call in different ways, and only one of the rewrites is kept.',
          ),
        ]
      : []),
    ...rules.map(
      ({ kind, rule, file }) =>
        `${colors.bold(`${kind.toUpperCase()} rule`)} ${printable(rule)} ${colors.dim(printable(`(${file})`))}`,
    ),
    `${colors.bold(decision)}: ${agentNamed(agent).title} ${decision === 'none' && rewrites.size > 0 ? 'gets no verdict, and goes on with the rewritten call' : ENDINGS[decision]}${unjudged.length > 0 ? ', as far as was judged' : ''}.`,
  ]);
}

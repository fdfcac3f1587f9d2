import { fieldsOf, isFields, textOf, tryJson, type Fields } from '../../base/fields.js';
import { quoted } from '../../base/quoting.js';
import { type Replied, repliesIn } from '../../play/result.js';
import { exampleJson, howToBlock } from '../example-replies.js';
import type { Problem, Rule } from '../rule.js';
import { SIGNS } from '../script-line.js';

export const messageLost: Rule = {
  id: 'message-lost',
  level: 'fault',
  cause: 'A block whose reason is on a stream that the agent drops.',
  fix: 'With exit 2, write the reason to stderr. With JSON, put it in the field that the finding shows.',
  sign: [/^(?!.*(?:\||>&2|stderr)).*\b(?:echo|printf|print|console\.log|cat +<<)/, SIGNS.print],
  on: { call: check, trial: ({ played }) => repliesIn(played).map(check) },
};

// A banner's first line is often only a rule.
function firstWords(text: string): string {
  return (
    text
      .split('\n')
      .find((line) => /\p{L}/u.test(line))
      ?.trim() ?? text
  );
}

function check(call: Replied): Problem | undefined {
  const { agent, outcome, stdout, stderr } = call;
  if (!outcome?.unexplained) return undefined;
  const json = tryJson(stdout.trim());
  const reasonIn = (fields: Fields): string => textOf(fields.reason ?? fields.message ?? fields.error);
  const onStdout = isFields(json)
    ? reasonIn(json) || reasonIn(fieldsOf(json.hookSpecificOutput))
    : stdout.trim();
  const lost = onStdout || stderr.trim();
  if (lost === '') return undefined;
  const example = isFields(json) ? exampleJson(call, 'block') : undefined;
  const how = example ? `exit 0 and print ${example}` : howToBlock(call, lost);
  return {
    message: `It blocks, but the model is not told why: ${quoted(firstWords(lost))} is on ${onStdout ? 'stdout' : 'stderr'}, which ${agent.title} drops here.`,
    fix: how && `To block, ${how}.`,
  };
}

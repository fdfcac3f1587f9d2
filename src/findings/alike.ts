// Which calls of a hook are alike, so that one can stand for the others.
import { fieldsOf, stringsIn } from '../base/fields.js';
import { cached } from '../base/lists.js';
import type { Hook } from '../project/hook.js';
import { textOfHook } from '../project/users.js';
import type { CaseCall } from './subjects.js';

const spelt = new WeakMap<Hook, string[]>();

/** What a call gets, without what the reply only repeats. */
export function replyOf({ event, input, code, stdout, stderr }: CaseCall): string {
  const texts = stringsIn(input.tool_input ?? input.prompt);
  const reply = texts.reduce((rest, each) => rest.replaceAll(each, ''), stdout + stderr);
  return JSON.stringify([event, input.tool_name, code, reply]);
}

/** What a call is, which of the hook's own words it holds, and what it gets. */
export function behaviourOf(call: CaseCall): string {
  const { session, hook, input, registration, plan } = call;
  const texts = stringsIn(input.tool_input ?? input.prompt);
  const fields = [input, fieldsOf(input.tool_input)].map((part) => Object.keys(part));
  const forms = texts.map((each) => [each.startsWith('/'), each.includes('\n')]);
  const words = cached(spelt, hook, () => [
    ...new Set(
      textOfHook(session.root, hook)
        .toLowerCase()
        .match(/[\p{L}\d]{2,}/gu),
    ),
  ]);
  const text = texts.join('\n').toLowerCase();
  const held = words.filter((word) => text.includes(word));
  const { settings, state, steps } = plan;
  const event = [input.cwd, fields, forms, held, registration?.path];
  return JSON.stringify([hook.name, event, settings, state, steps.slice(0, -1), replyOf(call)]);
}

// The variables of the environment that switch a hook, and the values that it compares them with.
import { isAgentVariable } from '../agents/lookup.js';
import { setsVariable, variablesReadIn } from '../languages/variables.js';
import { testedOn, type Line, type Source } from './source.js';
import type { Variant } from './states.js';

const IS_NAME = /^(?:[A-Z][A-Z\d]*_[A-Z\d_]+|CI|DEBUG)$/;
// The shell or a tool sets these, and a made-up place or key would only lead to an accident.
const NO_SWITCH = /^(?:BASH|XDG|GIT|TOOL)_|_(?:DIR|PATH|FILE|ROOT|HOME|CMD|BIN|ID|KEY|TOKEN)S?$/;
// A hook's own switch often has its agent's prefix.
const IS_SWITCH = /SKIP|DISABLE|ALLOW|BYPASS/;
const MOST = { names: 6, values: 3 };

/** For each variable that these lines read and that the hook does not set itself, the states in which it is set. */
export function variablesOn(lines: Line[], source: Pick<Source, 'text'>): Variant[] {
  const read = lines.flatMap(({ text }) =>
    /^\s*(?:#|\/\/)/.test(text) ? [] : variablesReadIn(text).filter((name) => IS_NAME.test(name)),
  );
  return [...new Set(read)]
    .filter(
      (name) =>
        (!isAgentVariable(name) || IS_SWITCH.test(name)) &&
        !NO_SWITCH.test(name) &&
        !setsVariable(source.text, name),
    )
    .slice(0, MOST.names)
    .flatMap((name) => {
      const own = lines.filter(({ text }) => text.includes(name));
      const words = testedOn(own).filter(({ text }) => /^[a-z]+$/.test(text));
      const flag = /URL|WEBHOOK/.test(name)
        ? 'https://example.com/'
        : own.some(({ text }) => /\btrue\b/.test(text))
          ? 'true'
          : '1';
      const values = words.length > 0 ? words.slice(-MOST.values).map(({ text }) => text) : [flag];
      return values.map((value) => ({
        about: `with ${name} ${words.length > 0 ? value : ''}`,
        env: { [name]: value },
      }));
    });
}

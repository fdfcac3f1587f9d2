// Keeps the credentials in a user's settings from hooks, and out of reports.
import type { Registry, Unjudged } from '../agents/registration.js';
import { mapStrings, textOf } from '../base/fields.js';
import { isPlainSetting, withoutCredentials } from '../base/secret-spans.js';
import { variablesReadIn } from '../languages/variables.js';
import type { Hook } from './hook.js';
import { textOfHook } from './users.js';

/** Takes them out of a registry, and gives the names of the variables that it withholds. */
export function withholdCredentials(registry: Registry): string[] {
  for (const each of [...registry.registrations, ...registry.others])
    each.fields = mapStrings(each.fields, withoutCredentials);
  for (const each of registry.registrations) {
    each.command = withoutCredentials(each.command);
    each.args &&= each.args.map((word, index, all) =>
      isPlainSetting(all[index - 1] ?? '', '') || !all[index - 1]?.startsWith('-')
        ? withoutCredentials(word)
        : 'redacted',
    );
  }
  for (const each of registry.permissions) each.rule = withoutCredentials(each.rule);
  // A fault quotes the value that it is about.
  for (const each of registry.faults)
    each.cause = withoutCredentials(each.cause.replace(/(, not |unexpected )["[{].{3,}?(?=, so |$)/, '$1…'));
  return withholdVariables(registry);
}

function withholdVariables(registry: Registry): string[] {
  const names = registry.switches.flatMap(({ variable, value }) =>
    variable === undefined || isPlainSetting(variable, textOf(value)) ? [] : variable,
  );
  registry.switches = registry.switches.filter(({ variable = '' }) => !names.includes(variable));
  for (const each of registry.registrations) {
    const variables = Object.entries(each.env);
    each.env = Object.fromEntries(variables.filter(([name, value]) => isPlainSetting(name, value)));
    names.push(...variables.flatMap(([name]) => (name in each.env ? [] : name)));
  }
  return names;
}

/** A hook that reads a withheld variable may act otherwise in the agent. */
export function playedWithout(root: string, hook: Hook, withheld: string[]): Unjudged[] {
  const [first] = hook.registrations;
  if (!first || withheld.length === 0) return [];
  const read = variablesReadIn(textOfHook(hook.personal?.root ?? root, hook));
  const names = read.filter((name) => withheld.includes(name));
  const reason = `${hook.name} was played without ${names.join(' and ')}, which may hold a credential`;
  return names.length > 0 ? [{ file: first.source.file, event: null, type: 'settings', reason }] : [];
}

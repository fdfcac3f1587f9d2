import type { Unasked } from '../../explore/unasked.js';
import type { Finding } from '../../findings/finding.js';
import { untestedHook } from '../../findings/rules/untested-hook.js';
import type { Hook } from '../../project/hook.js';

/** The findings, with one `untested-hook` for all the hooks to which `init` can give cases. */
export function withOneUntested(findings: Finding[], hooks: Hook[], { declined }: Unasked): Finding[] {
  const all = findings.filter(
    ({ id, hook }) =>
      id === untestedHook.id && hooks.some(({ name, cases }) => name === hook && cases.length === 0),
  );
  const [first, ...others] = all.filter(({ hook }) => !declined.includes(hook));
  const more = others.length > 0 ? ` Nor have ${others.map(({ hook }) => hook).join(', ')}.` : '';
  return findings.flatMap((each) =>
    each === first ? { ...each, message: each.message + more } : all.includes(each) ? [] : each,
  );
}

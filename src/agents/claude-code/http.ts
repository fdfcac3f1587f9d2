// What Claude Code sends to an http hook, and what its stream says of the answer.
import { lookUp, stringsIn, textOf, textsOf, type Fields } from '../../base/fields.js';
import { escapeRegex } from '../../base/regex.js';
import type { HttpHooks } from '../agent.js';
import type { RegistryReader } from '../registry-reader.js';

/** Applies the two settings that bound http hooks. `*` stands for any text, and an entry without a path for all paths. */
export function boundHttpHooks(reader: RegistryReader, settings: Fields): void {
  const { allowedHttpHookUrls: urls, httpHookAllowedEnvVars: variables } = settings;
  const allows = (url: string, entry: string): boolean =>
    new RegExp(
      `^${entry.split('*').map(escapeRegex).join('.*')}${/:\/\/[^/]*$/.test(entry) ? '(?:/.*)?' : ''}$`,
      'i',
    ).test(url);
  for (const hook of reader.registry.others.filter(
    ({ fields, isDropped }) => fields.type === 'http' && !isDropped,
  )) {
    const { url, allowedEnvVars } = hook.fields;
    if (Array.isArray(variables))
      hook.fields = {
        ...hook.fields,
        allowedEnvVars: stringsIn(allowedEnvVars).filter((name) => variables.includes(name)),
      };
    if (!Array.isArray(urls) || stringsIn(urls).some((entry) => allows(textOf(url), entry))) continue;
    hook.isDropped = true;
    reader.fault(
      hook.source,
      hook.locate(),
      'allowedHttpHookUrls does not list the URL of this hook, so it is never called',
    );
  }
}

export const http: HttpHooks = {
  // A variable that the hook does not list is sent empty.
  headers: ({ headers, allowedEnvVars }, env) =>
    Object.fromEntries(
      Object.entries(textsOf(headers)).map(([name, value]) => [
        name,
        value.replaceAll(/\$\{([A-Z_][A-Z\d_]*)\}|\$([A-Z_][A-Z\d_]*)/g, (_, a?: string, b?: string) =>
          stringsIn(allowedEnvVars).includes(a ?? b ?? '') ? (lookUp(env, a ?? b) ?? '') : '',
        ),
      ]),
    ),
  // The stream gives the status in the place of an exit code, and none where there was no answer.
  answersIn: (events, event) =>
    events
      .filter(
        ({ subtype, hook_event, exit_code = 500 }) =>
          subtype === 'hook_response' && hook_event === event && Number(exit_code) >= 200,
      )
      .map(({ exit_code, stdout, output, stderr }) => {
        const body = (textOf(stdout) || textOf(output)).trim();
        return Number(exit_code) < 300 && /^(?:\{|$)/.test(body)
          ? { code: 0, stdout: body, stderr: '' }
          : { code: 1, stdout: '', stderr: textOf(stderr) };
      }),
};

// What Claude Code sends to an http hook, and what its stream says of the answer.
import { lookUp, stringsIn, textOf, textsOf } from '../../base/fields.js';
import type { HttpHooks } from '../agent.js';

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

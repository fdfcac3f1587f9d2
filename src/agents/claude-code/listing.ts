// Asking Claude Code what it loaded.
import { fieldsOf, jsonLines, type Fields } from '../../base/fields.js';

const REQUESTS = ['initialize', 'get_settings', 'get_hooks_listing'];

/** It starts a session, so the hooks and servers are switched off. They are listed all the same. */
export function listingCommand(more: string[]): { args: string[]; input: string } {
  return {
    args: [
      '-p',
      '--input-format',
      'stream-json',
      '--output-format',
      'stream-json',
      '--verbose',
      '--strict-mcp-config',
      '--settings',
      '{"disableAllHooks":true}',
      ...more,
    ],
    input: REQUESTS.map(
      (subtype) =>
        `${JSON.stringify({ type: 'control_request', request_id: subtype, request: { subtype } })}\n`,
    ).join(''),
  };
}

/** The answer to each request, in their order. */
export function controlAnswers(stdout: string): Fields[] {
  const responses = jsonLines(stdout).map(({ response }) => fieldsOf(response));
  return REQUESTS.map((id) => fieldsOf(responses.find(({ request_id }) => request_id === id)?.response));
}

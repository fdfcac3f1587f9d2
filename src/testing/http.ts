import { merged } from '../base/fields.js';
import { bashCall, golden, type Files } from './project.js';

const DENY = JSON.stringify({
  hookSpecificOutput: {
    hookEventName: 'PreToolUse',
    permissionDecision: 'deny',
    permissionDecisionReason: 'No.',
  },
});

// The command of the call says how to answer.
const SERVER = `const DENY = ${JSON.stringify(DENY)};
require('node:http').createServer(async (request, response) => {
  const word = JSON.parse(Buffer.concat(await request.toArray())).tool_input.command.split(' ')[1];
  const send = (status, body, headers) => response.writeHead(status, headers).end(body);
  if (request.url === '/moved' || word === 'deny') send(200, DENY);
  else if (word === 'marked') send(201, '\\uFEFF ' + DENY, { 'content-type': 'text/plain' });
  else if (word === 'empty') send(204);
  else if (word === 'forbidden') send(403, DENY);
  else if (word === 'redirect') send(307, '', { location: '/moved' });
  else if (word === 'text') send(200, 'deny');
  else if (word === 'reset') request.socket.destroy();
  else if (word === 'headers') send(200, request.headers.both === 'yes-' ? DENY : '');
}).listen(process.env.PORT);`;

/** What Claude Code makes of each answer of the server. */
export const ANSWERS = {
  deny: 'block',
  marked: 'block',
  headers: 'block',
  empty: 'none',
  forbidden: 'failure',
  redirect: 'failure',
  text: 'failure',
  reset: 'failure',
  slow: 'failure',
};

/** The http hook `h`, with one case for each answer. `expected` gives what a case of each kind expects. */
export function httpHook(entry: object, expected: (kind: string, name: string) => object): Files {
  const url = 'http://localhost:8787/hook';
  const hook = {
    type: 'http',
    url,
    timeout: 2,
    headers: { both: '$LISTED-${UNLISTED}' },
    allowedEnvVars: ['LISTED'],
  };
  return Object.assign(
    {
      'hooks/server.cjs': SERVER,
      '.claude/settings.json': {
        env: { LISTED: 'yes', UNLISTED: 'no' },
        hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [merged(hook, { ...entry })] }] },
      },
      '.harness-evals/golden/h/hook.json': { url, serve: 'node hooks/server.cjs' },
    },
    ...Object.entries(ANSWERS).map(([name, kind]) =>
      golden(`h/${name}`, expected(kind, name), bashCall(`echo ${name}`)),
    ),
  );
}

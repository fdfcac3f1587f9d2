// An http hook is played by a program that starts its server, posts the event, and answers as a command would.
import type { Registration } from '../agents/registration.js';
import { textOf } from '../base/fields.js';

/** The program's exit code where the server never listens, and where the agent would have stopped waiting. */
export const HTTP_EXIT = { noServer: 97, timeout: 98 };

const LOOPBACK = /^(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])$/;
const OTHER_PORT = 8080;

// With `beside`, it runs a command beside the server and posts nothing.
const PROGRAM = `
const [json, ...rest] = process.argv.slice(1);
const { url, host, port, path, headers, listenMs, waitMs, serve, env, beside } = JSON.parse(json);
let said = '', server;
const end = (code, stdout = '', stderr = '') => {
  try { process.kill(-server.pid, 'SIGKILL'); } catch {}
  process.stdout.write(stdout, () => process.stderr.write(stderr, () => process.exit(code)));
  return new Promise(() => {});
};
const fail = (code, why) => timers.promises.setTimeout(30).then(() => end(code, '', why + '\\n' + said));
const listens = () => new Promise((done) => net.connect(port, host).on('error', () => done(false)).on('connect', function () { this.destroy(); done(true); }));
(async () => {
  if (await listens()) await fail(${HTTP_EXIT.noServer}, 'another program listens on port ' + port);
  const [file, ...args] = serve ?? rest;
  server = child_process.spawn(file, args, { detached: true, stdio: ['ignore', 'pipe', 'pipe'], env: { ...process.env, ...env, PORT: port } });
  server.on('error', (error) => (said += error.message));
  for (const each of [server.stdout, server.stderr]) each.on('data', (chunk) => (said = (said + chunk).slice(-2000)));
  for (let waited = 0; !(await listens()); waited += 10) {
    if (server.exitCode || server.signalCode) await fail(${HTTP_EXIT.noServer}, 'it ended with ' + (server.exitCode ?? server.signalCode));
    if (waited >= listenMs) await fail(${HTTP_EXIT.noServer}, 'nothing listened on ' + host + ':' + port + ' after ' + listenMs + ' ms');
    await timers.promises.setTimeout(10);
  }
  if (beside) return child_process.spawn(rest[0], rest.slice(1), { stdio: 'inherit' }).on('close', (code) => end(code ?? 1));
  const body = Buffer.from(fs.readFileSync(0, 'utf8').trimEnd());
  if (waitMs) setTimeout(() => end(${HTTP_EXIT.timeout}, '', 'no answer within ' + waitMs + ' ms\\n' + said), waitMs);
  const all = { 'content-type': 'application/json', ...headers, 'content-length': body.length };
  const [answer] = await events.once(http.request({ host, port, path, method: 'POST', headers: all }).end(body), 'response');
  const text = Buffer.concat(await answer.toArray()).toString().trim();
  if (answer.statusCode >= 300) await fail(1, 'HTTP ' + answer.statusCode + ' from ' + url + '\\n' + text);
  if (text !== '' && !text.startsWith('{')) await fail(1, 'the body is no JSON object\\n' + text);
  end(0, text);
})().catch((error) => fail(1, error.message));`;

/** Where the server is to listen. For a URL of another machine it is a local port, so that no case reaches that machine. */
export function addressOf({ fields }: Registration): {
  url: string;
  host: string;
  port: number;
  path: string;
  isLocal: boolean;
} {
  const url = textOf(fields.url);
  const { protocol, hostname, port, pathname, search } = new URL(url);
  const isLocal = protocol === 'http:' && LOOPBACK.test(hostname) && Number(port) >= 1024;
  return {
    url,
    host: isLocal && hostname === '[::1]' ? '::1' : '127.0.0.1',
    port: isLocal ? Number(port) : OTHER_PORT,
    path: pathname + search,
    isLocal,
  };
}

interface Serving {
  listenMs: number;
  /** When the agent stops waiting for the answer. */
  waitMs?: number;
  headers?: Record<string, string>;
  /** The server's command and variables, where the words after the program are a command to run beside it. */
  beside?: { serve: string[]; env: Record<string, string> };
}

/** The program. The server's command follows it. */
export function httpProgram(registration: Registration, { beside, ...serving }: Serving): string[] {
  const spec = { ...addressOf(registration), ...serving, ...beside, beside: beside !== undefined };
  return [process.execPath, '-e', PROGRAM, '--', JSON.stringify(spec)];
}

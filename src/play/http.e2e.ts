import { expect, test } from 'vitest';
import { faultsOf, hookgold, jsonOf, runCases, runJson, verdicts } from '../testing/cli.js';
import { repository } from '../testing/git.js';
import { ANSWERS, httpHook } from '../testing/http.js';
import { bashCall, golden, project, write } from '../testing/project.js';

const URL = 'https://hooks.example.org/check';
const served = (serve, more = {}, url = URL) => ({
  '.claude/settings.json': {
    hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'http', url: URL }] }] },
  },
  '.harness-evals/golden/h/hook.json': { url, serve, timeout_ms: 3000 },
  ...golden('h/c', { decision: 'block' }, bashCall('deploy')),
  ...more,
});
const PYTHON = `import http.server, json, os
class H(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        command = json.loads(self.rfile.read(int(self.headers["content-length"])))["tool_input"].get("command", "")
        self.send_response(200); self.end_headers()
        if "deploy" in command or "release" in command: self.wfile.write(b'{"decision": "block", "reason": "No."}')
http.server.HTTPServer(("127.0.0.1", int(os.environ["PORT"])), H).serve_forever()
`;

test('a failure of the server is no block, and is a fault even where its case passes', async () => {
  const passing = async (expected) =>
    Object.entries(await runCases(project(httpHook({}, () => expected)))).flatMap(([name, { status }]) =>
      status === 'pass' ? name : [],
    );
  const names = (kind) =>
    Object.keys(ANSWERS)
      .filter((name) => ANSWERS[name] === kind)
      .toSorted();
  expect(await passing({ decision: 'block' })).toEqual(names('block'));
  expect(await passing({ decision: 'none', exit_code: 0 })).toEqual(names('none'));
  const root = project(httpHook({}, (kind) => ({ decision: kind === 'block' ? kind : 'none' })));
  const { pass_rate, findings } = await runJson(root);
  expect([pass_rate, findings.map(({ id }) => id)]).toEqual([
    1,
    expect.arrayContaining(['exit-does-not-block']),
  ]);
});

test("a server stands in for another machine's, and the hook is then judged", async () => {
  const root = project(served('python3 hooks/s.py', { 'hooks/s.py': PYTHON }));
  expect(await verdicts(root)).toEqual({ c: 'pass' });
  expect((await jsonOf(root, ['check'])).unjudged).toEqual([]);
  expect((await jsonOf(root, ['explain', '--bash', 'deploy'])).decision).toBe('block');
}, 180_000);

test.each([
  ['echo "no such module" >&2; exit 3', /^error \| .*never listened[^]*no such module/],
  ['echo starting; sleep 30', /^error \| .*never listened[^]*starting/],
])('the server `%s` is an error with its output', async (serve, message) => {
  const root = project(served(serve));
  expect((await verdicts(root)).c).toMatch(message);
  expect(await faultsOf(root)).toEqual(['missing-script']);
});

test('a URL that nothing registers is an error', async () => {
  const { stdout, stderr, exitCode } = await hookgold(project(served('true', {}, `${URL}s`)), ['run']);
  expect(exitCode).not.toBe(0);
  expect(stdout + stderr).toContain(`no http hook is registered with the URL ${URL}s`);
});

test('the gate refuses a server that lets more through, and accepts a comment', async () => {
  const root = await repository(served('python3 hooks/s.py', { 'hooks/s.py': PYTHON }));
  const exitOf = async (code) => {
    write(root, { 'hooks/s.py': code });
    return (await hookgold(root, ['validate', '--base', 'HEAD'])).exitCode;
  };
  expect(await exitOf(`# Guards.\n${PYTHON}`)).toBe(0);
  expect(await exitOf(PYTHON.replace(' or "release" in command', ''))).toBe(1);
}, 240_000);

test.each([
  [[], ['config-ignored']],
  [['https://hooks.example.org/other'], ['config-ignored']],
  [['https://HOOKS.example.org'], []],
  [['https://*.example.org/*'], []],
])('with the allowed URLs %j, the faults are %j', async (allowedHttpHookUrls, faults) => {
  const files = served('python3 hooks/s.py', { 'hooks/s.py': PYTHON });
  const root = project({
    ...files,
    '.claude/settings.json': { ...files['.claude/settings.json'], allowedHttpHookUrls },
  });
  expect(await faultsOf(root)).toEqual(faults);
  expect((await jsonOf(root, ['explain', '--bash', 'deploy'])).decision).toBe(
    faults.length > 0 ? 'none' : 'block',
  );
});

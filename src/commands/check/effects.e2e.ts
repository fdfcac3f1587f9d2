import { expect, test } from 'vitest';
import { faultsOf } from '../../testing/cli.js';
import { bashCall, golden, project, registering } from '../../testing/project.js';

const RUN = 'bash "$CLAUDE_PROJECT_DIR"/hooks/handlers/g.sh';
const DIFFERS = ['differs-when-registered'];
const hook = (script, expected, input, name = 'c') => ({
  'hooks/handlers/g.sh': script,
  ...golden(`g/${name}`, { exit_code: 0, ...expected }, input),
});
const after = (tool_name) => ({ hook_event_name: 'PostToolUse', tool_name });

const CONTEXT = hook('echo hello', { model_sees: 'hello' }, { hook_event_name: 'SessionStart' });
const LOGS = hook('echo seen > log', { files: { log: true } }, after('Write'));
const JSON_CONTEXT = hook(
  `echo '{"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": "hello"}}'`,
  { model_sees: 'hello' },
  { hook_event_name: 'SessionStart' },
);
const LOGS_TOOL = hook('jq -r .tool_name > log', { files: { log: 'Write' } }, after('Write'));
const LOGS_INVENTED = hook(
  'jq -r .latency > log',
  { files: { log: '5' } },
  { ...after('Write'), tool_input: {}, tool_response: {}, latency: 5 },
);
const ALLOWS = hook(
  `echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}'`,
  { decision: 'allow' },
  bashCall('ls'),
);
const ENDS = hook('true', {}, { hook_event_name: 'SessionEnd' });

test.each([
  ['context, as tested', CONTEXT, ['SessionStart', RUN], []],
  [
    'context, for a source that the case leaves open',
    CONTEXT,
    ['SessionStart', RUN, { matcher: 'compact' }],
    [],
  ],
  ['plain text, from an async hook', CONTEXT, ['SessionStart', RUN, { async: true }], DIFFERS],
  ['context in JSON, from an async hook', JSON_CONTEXT, ['SessionStart', RUN, { async: true }], []],
  ['a file that the command keeps empty', LOGS_TOOL, ['PostToolUse', `${RUN} </dev/null`], DIFFERS],
  ['a file, as tested', LOGS_TOOL, ['PostToolUse', RUN], []],
  ['a file with a field that is never sent', LOGS_INVENTED, ['PostToolUse', RUN], ['dead-on-real-input']],
  ['context, on another event', CONTEXT, ['SessionEnd', RUN], DIFFERS],
  ['context, on a misspelt event', CONTEXT, ['SessionStrat', RUN], DIFFERS],
  ['context that is thrown away', CONTEXT, ['SessionStart', `${RUN} >/dev/null`], DIFFERS],
  ['context that comes too late', CONTEXT, ['SessionStart', `sleep 2; ${RUN}`, { timeout: 0.3 }], DIFFERS],
  ['a file, for another tool', LOGS, ['PostToolUse', RUN, { matcher: 'Edit' }], ['matcher-never-fires']],
  [
    'a file, for one of two tested tools',
    { ...LOGS, ...hook('echo seen > log', { files: { log: true } }, after('Edit'), 'edit') },
    ['PostToolUse', RUN, { matcher: 'Edit' }],
    [],
  ],
  [
    'nothing, for a tool that it ignores',
    hook('true', {}, after('Read')),
    ['PostToolUse', RUN, { matcher: 'Edit' }],
    [],
  ],
  ['an approval, as tested', ALLOWS, ['PreToolUse', RUN], []],
  ['an approval, from an async hook', ALLOWS, ['PreToolUse', RUN, { async: true }], DIFFERS],
  ['a slow end', ENDS, ['SessionEnd', `sleep 2.2; ${RUN}`], DIFFERS],
  ['a slow end, with a timeout', ENDS, ['SessionEnd', `sleep 2.2; ${RUN}`, { timeout: 30 }], []],
])('a hook that gives %s', async (_, files, registration, faults) => {
  expect(
    await faultsOf(project({ ...files, '.claude/settings.json': registering(...registration) })),
  ).toEqual(faults);
});

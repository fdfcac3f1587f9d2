import { expect, test } from 'vitest';
import { jsonOf } from '../testing/cli.js';
import { ANSWERS, httpHook } from '../testing/http.js';
import { project } from '../testing/project.js';

test.each([
  [{}, 'none'],
  [{ onFailure: 'block' }, 'block'],
])(
  'with %j, Claude Code takes each answer of a server as hookgold does',
  async (entry, onFailure) => {
    const root = project(
      httpHook(entry, (kind) =>
        kind === 'failure' ? { exit_code: 1, decision: onFailure } : { decision: kind },
      ),
    );
    const { cases } = await jsonOf(root, ['confirm']);
    expect(Object.fromEntries(cases.map((each) => [each.case, each.reason ?? each.status]))).toEqual(
      Object.fromEntries(Object.keys(ANSWERS).map((name) => [name, 'confirmed'])),
    );
  },
  240_000,
);

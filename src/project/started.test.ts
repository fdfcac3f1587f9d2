import { expect, test } from 'vitest';
import { project, registering } from '../testing/project.js';
import { allHooks, loadProject } from './project.js';
import { behindOf } from './started.js';

const FILES = {
  Makefile:
    'FLAGS = -q\nOTHER = 1\nall: serve\ncheck: lint\n\tpytest $(FLAGS)\nlint:\n\tnpm run lint\nserve:\n\tnode app.js\n',
  'package.json': {
    version: '1',
    scripts: { prelint: 'sh tools/gen.sh', lint: 'eslint .', start: 'node app.js' },
  },
  'tools/gen.sh': '# Why.\necho 1\n',
  'eslint.config.js': 'export default [];\n',
  'pyproject.toml': '[project]\nname = "a"\n[tool.pytest.ini_options]\naddopts = "-x"\n',
  'app.js': '1\n',
};

function behind(name, source) {
  const program = name.endsWith('.py') ? 'python3' : 'bash';
  const files = {
    ...FILES,
    [`hooks/${name}`]: source,
    '.claude/settings.json': registering('Stop', `${program} hooks/${name}`),
  };
  const loaded = loadProject(project(files));
  return Object.fromEntries(behindOf(loaded.root, allHooks(loaded)[0]).map(({ file, text }) => [file, text]));
}

test.each([
  ['done.sh', 'if ! out=$(timeout 60 make -s check); then exit 2; fi'],
  ['done.sh', 'out=$(make check 2>&1) || exit 2'],
  ['done.sh', 'time "$TOOLS/make" check; exit $?'],
  ['done.py', 'import subprocess\nsubprocess.run(["make", "check"])'],
])(
  'from %s it follows a target into its prerequisites, scripts and settings, and into nothing else',
  (name, source) => {
    expect(behind(name, source)).toEqual({
      Makefile: 'check: lint\n\tpytest $(FLAGS)\nFLAGS = -q\nlint:\n\tnpm run lint',
      'package.json': 'sh tools/gen.sh\neslint .',
      'tools/gen.sh': 'echo 1',
      'eslint.config.js': 'export default [];',
      'pyproject.toml': '[tool.pytest.ini_options]\naddopts = "-x"',
    });
  },
);

test('a guard that only looks for a command does not start it', () => {
  expect(
    behind('guard.sh', `[[ $call =~ (make check|npm run lint) ]] || grep -q 'a; make check' || exit 2`),
  ).toEqual({});
});

// The projects that the benchmark runs on, each with the same cases for hookgold, the floor and bats.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const VERDICT = `if [[ $text == *'rm -rf'* ]]; then\n  echo 'DESTRUCTIVE: rm -rf' >&2\n  exit 2\nfi\n`;

const HOOKS = {
  bash: `read -r text\n${VERDICT}`,
  jq: `text=$(jq -r .tool_input.command)\n${VERDICT}`,
};

export function writeProject(root: string, hook: keyof typeof HOOKS, count: number): string {
  const write = (path: string, text: string): void => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  const folders = Array.from({ length: count }, (_, index) => `.harness-evals/golden/guard/case-${index}`);
  const tests = folders.map((folder, index) => {
    const blocks = index % 2 === 0;
    const input = {
      hook_event_name: 'PreToolUse',
      tool_name: 'Bash',
      tool_input: { command: `${blocks ? 'rm -rf' : 'ls'} dir${index}` },
    };
    write(`${folder}/input.json`, `${JSON.stringify(input)}\n`);
    write(
      `${folder}/expected.json`,
      JSON.stringify(
        blocks ? { exit_code: 2, stderr_pattern: '~DESTRUCTIVE|⛔' } : { exit_code: 0, stderr_pattern: '' },
      ),
    );
    const assertions = blocks
      ? '[ "$status" -eq 2 ]\n  [[ $output =~ DESTRUCTIVE|⛔ ]]'
      : '[ "$status" -eq 0 ]\n  [ -z "$output" ]';
    return `@test "case-${index}" {\n  run bash hooks/handlers/guard.sh < ${folder}/input.json\n  ${assertions}\n}\n`;
  });
  write('hooks/handlers/guard.sh', HOOKS[hook]);
  write('guard.bats', tests.join(''));
  write('inputs.txt', folders.map((folder) => `${folder}/input.json\n`).join(''));
  return root;
}

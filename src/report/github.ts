import { join, relative } from 'node:path';
import { capped } from '../base/quoting.js';
import { printable } from '../base/safe-text.js';
import type { Location } from '../base/user-error.js';
import type { Report } from './report.js';

/** Under GitHub Actions, marks each failure and finding on its file. With `--json`, stdout is taken, and the runner reads stderr too. */
export function annotate({ root, locate, hooks, findings, faults }: Report, json = false): void {
  if (process.env.GITHUB_ACTIONS !== 'true') return;
  const line = (level: string, location: Location | undefined, title: string, lines: string[]): string => {
    const file = location && relative(process.env.GITHUB_WORKSPACE ?? root, join(root, location.file));
    const properties = Object.entries({ file, line: location?.line, title })
      .filter(([, value]) => value !== undefined)
      .map(
        ([key, value]) => `${key}=${escaped(String(value)).replaceAll(':', '%3A').replaceAll(',', '%2C')}`,
      );
    return `::${level} ${properties.join(',')}::${lines.map(escaped).join('%0A')}\n`;
  };
  const lines = [
    ...hooks.flatMap(({ hook, cases }) =>
      cases.flatMap(({ name, failures, input }) =>
        failures
          ? line('error', locate(hook, name), `${hook}/${name}`, [
              ...failures.flatMap(({ check, message, clues = [] }) => [
                `${check}: ${message}`,
                ...clues.map((clue) => clue.message),
              ]),
              ...(input ? [`input: ${capped(input, 1000)}`] : []),
            ])
          : [],
      ),
    ),
    // GitHub shows only the first few.
    ...findings
      .toSorted((a, b) => Number(b.level === 'fault') - Number(a.level === 'fault'))
      .map((finding) =>
        line(
          faults.includes(finding) ? 'error' : 'warning',
          finding.file === undefined
            ? locate(finding.hook, finding.case)
            : { file: finding.file, line: finding.line },
          `${finding.hook}: ${finding.id}`,
          [finding.message, finding.fix],
        ),
      ),
  ];
  (json ? process.stderr : process.stdout).write(lines.join(''));
}

function escaped(text: string): string {
  return printable(text).replaceAll('%', '%25');
}

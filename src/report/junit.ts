import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { create } from 'xmlbuilder2';
import { asUserError, UserError } from '../base/user-error.js';
import type { Finding } from '../findings/finding.js';
import type { Report, Row } from './report.js';

type Element = ReturnType<typeof create>;

/** Writes JUnit XML: a suite for each hook, and one for the `faults` that make the run red. */
export function writeJunit(file: string, { hooks, faults }: Report): void {
  const asCase = ({ id, hook, message, fix }: Finding): Row => ({
    name: `${hook}: ${id}`,
    status: 'fail',
    failures: [{ check: id, message, hint: fix }],
  });
  const suites: Report['hooks'] = [
    ...hooks,
    ...(faults.length > 0 ? [{ hook: 'findings', cases: faults.map(asCase) }] : []),
  ];
  const root = create({ version: '1.0', encoding: 'UTF-8', invalidCharReplacement: '\uFFFD' }).ele(
    'testsuites',
    {
      name: 'hookgold',
      ...counts(suites.flatMap(({ cases }) => cases)),
    },
  );
  for (const { hook, cases } of suites) {
    const suite = root.ele('testsuite', { name: literal(hook), ...counts(cases) });
    for (const row of cases) addCase(suite, hook, row);
  }
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileAtomic.sync(file, `${root.end({ prettyPrint: true })}\n`);
  } catch (error) {
    throw new UserError(`cannot write the JUnit report: ${asUserError(error).message}`, {
      location: { file },
    });
  }
}

function counts(rows: Row[]): Record<string, number | string> {
  return {
    tests: rows.length,
    failures: rows.filter(({ status }) => status === 'fail').length,
    errors: rows.filter(({ status }) => status === 'error' || status === 'timeout').length,
    time: (rows.reduce((sum, { duration_ms = 0 }) => sum + duration_ms, 0) / 1000).toFixed(3),
  };
}

function addCase(
  suite: Element,
  hook: string,
  { name, status, duration_ms = 0, reason = '', failures = [], stdout, stderr, input, at }: Row,
): void {
  const element = suite.ele('testcase', {
    classname: literal(hook),
    name: literal(name),
    time: (duration_ms / 1000).toFixed(3),
  });
  if (status === 'skipped') element.ele('skipped', { message: literal(reason) });
  if (status === 'pass' || status === 'skipped') return;
  const lines = failures.map(({ check, message, hint }) =>
    literal(`${check}: ${message}${hint ? ` (${hint})` : ''}`),
  );
  const details = [
    ...(failures[0]?.clues ?? []).map(({ message }) => message),
    ...(input ? [`input: ${input}`] : []),
    ...(at ? [`at: ${at}`] : []),
  ];
  element
    .ele(status === 'fail' ? 'failure' : 'error', { type: status, message: lines[0] })
    .txt([...lines, ...details.map(literal)].join('\n'));
  if (stdout) element.ele('system-out').txt(literal(stdout));
  if (stderr) element.ele('system-err').txt(literal(stderr));
}

// xmlbuilder2 leaves alone whatever looks like an entity.
function literal(text: string): string {
  return text.replaceAll('&', '&amp;');
}

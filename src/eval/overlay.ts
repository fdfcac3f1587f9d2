import { existsSync, mkdtempSync, readFileSync, statSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { isWithin, realPath } from '../base/paths.js';
import { COUNT, FUNCTION, requireShape } from '../base/require-shape.js';
import { TEXT, TEXTS, type Shape } from '../base/shape.js';
import { decode, readBytes } from '../base/text-file.js';
import { UserError } from '../base/user-error.js';
import { requireOptions, ROOT_OPTIONS } from '../play/option-shapes.js';
import { withJanitor } from '../sandbox/janitor.js';
import { EVAL_AGENT } from './agent.js';
import type { EvalOptions, EvalReport, EvalSpec, OverlayFixture, Samples } from './formats.js';
import { isConclusive, runChecked } from './run-eval.js';
import { calling, readEvalSpec, SAFE_NAME, WORDS, DOLLARS } from './spec.js';

const REQUIRED: Shape = {
  id: SAFE_NAME,
  overlayPath: WORDS,
  model: WORDS,
  trials: COUNT,
  userPrompt: WORDS,
  setupWorkspace: FUNCTION,
  metric: FUNCTION,
  pass: FUNCTION,
};
const OPTIONAL: Shape = { allowedTools: TEXTS, maxTurns: COUNT, maxCostUsd: DOLLARS, direction: TEXT };
const DEFAULT_MAX_TURNS = 5;

/** Runs one overlay fixture: its instruction file on against off. */
export async function runOverlay(fixture: OverlayFixture, options: EvalOptions = {}): Promise<EvalReport> {
  requireOptions('runOverlay', options, ROOT_OPTIONS);
  const from = resolve(options.root ?? '');
  checkFixtures([fixture], from);
  return withOverlaySpec(fixture, from, async (spec) =>
    withPredicate(fixture, await runChecked(spec, options)),
  );
}

export function checkFixtures(fixtures: OverlayFixture[], root: string): void {
  for (const [index, fixture] of fixtures.entries()) {
    requireShape(
      fixture,
      { ...REQUIRED, ...OPTIONAL },
      `overlay fixture ${index + 1}`,
      Object.keys(REQUIRED),
    );
    const { id, overlayPath } = fixture;
    if (fixtures.slice(0, index).some((other) => other.id === id))
      throw new UserError(`two overlay fixtures have the id ${id}`);
    const real = realPath(resolve(root, overlayPath));
    if (
      isAbsolute(overlayPath) ||
      overlayPath.split('/').includes('..') ||
      (real && !isWithin(real, realPath(root) ?? root))
    ) {
      throw new UserError(`${id}: overlayPath must be a relative path inside the repository`);
    }
    if (!real || !statSync(real).isFile())
      throw new UserError(`${id}: the overlay ${overlayPath} is missing`);
  }
}

/** Lends `use` the fixture as an eval. Its workspace is made once, and copied for each attempt. */
export function withOverlaySpec<T>(
  fixture: OverlayFixture,
  root: string,
  use: (spec: EvalSpec) => Promise<T>,
): Promise<T> {
  const {
    id,
    overlayPath,
    model,
    trials,
    userPrompt,
    metric,
    allowedTools,
    maxTurns = DEFAULT_MAX_TURNS,
  } = fixture;
  return withJanitor(async ({ scratch }) => {
    const folder = mkdtempSync(join(scratch, 'workspace'));
    try {
      await fixture.setupWorkspace(folder);
    } catch (error) {
      throw new UserError(`${id}: setupWorkspace threw: ${String(error)}`);
    }
    const { instructions } = EVAL_AGENT;
    const own = existsSync(join(folder, instructions))
      ? `${readFileSync(join(folder, instructions), 'utf8')}\n`
      : '';
    const overlay = decode(readBytes(root, overlayPath), overlayPath).replaceAll('\r\n', '\n');
    const name = metric.name || 'metric';
    const arms = { off: {}, overlay: { files: { [instructions]: own + overlay } } };
    const spec: EvalSpec = {
      name: id,
      task: userPrompt,
      fixture: folder,
      arms,
      trials,
      model,
      allowedTools,
      maxTurns,
      maxCostUsd: fixture.maxCostUsd,
      measure: (trace) => ({ [name]: metric(trace) }),
      lowerIsBetter: isLowerBetter(fixture) ? [name] : [],
    };
    return use(readEvalSpec(spec, root));
  });
}

export function withPredicate(fixture: OverlayFixture, report: EvalReport): EvalReport {
  const { pass, direction } = fixture;
  const [off = [], overlay = []] = report.arms.map(({ metrics }) => Object.values(metrics)[0]?.values);
  return {
    ...report,
    predicate: {
      name: pass.name || 'pass',
      direction,
      pass: isConclusive(report) ? holds(fixture, { overlay, off }) : null,
    },
  };
}

// The predicate shows which way is better. Only where it does not is the label read.
function isLowerBetter(fixture: OverlayFixture): boolean {
  const [few = [], many = []] = [1, 100].map((value) => Array<number>(fixture.trials).fill(value));
  const [lower, higher] = [
    holds(fixture, { overlay: few, off: many }),
    holds(fixture, { overlay: many, off: few }),
  ];
  return lower === higher ? /^lower/i.test(fixture.direction ?? '') : lower;
}

function holds({ id, pass }: OverlayFixture, samples: Samples): boolean {
  const answer: unknown = calling(`${id}: pass`, () => pass(samples));
  if (typeof answer === 'boolean') return answer;
  throw new UserError(`${id}: pass must return true or false, and cannot be async`);
}

import { UserError } from '../base/user-error.js';
import type { Comparison, Measures, Summary } from './formats.js';
import {
  ALPHA,
  fisher,
  holm,
  mean,
  permutation,
  studentInterval,
  sum,
  wilsonInterval,
} from './statistics.js';

/** Summarises each arm's measures, and compares the others with the first. `trials` is how many each should have. */
export function compare(
  arms: { name: string; measures: Measures[] }[],
  trials: number,
  lowerIsBetter: string[] = [],
): { summaries: Record<string, Summary>[]; comparisons: Comparison[] } {
  const metrics = metricsOf(arms.flatMap(({ measures }) => measures));
  const valuesOf = (measures: Measures[], metric: string): number[] =>
    measures.map((each) => Number(each[metric]));
  const summaries = arms.map(({ measures }) =>
    Object.fromEntries(
      metrics.map(({ metric, isBoolean }) => [metric, summarise(valuesOf(measures, metric), isBoolean)]),
    ),
  );

  const [baseline, ...others] = arms;
  const tests = others.flatMap(({ name, measures }) =>
    metrics.map(({ metric, isBoolean }) => {
      const [before, after] = [valuesOf(baseline?.measures ?? [], metric), valuesOf(measures, metric)];
      const isEnough = Math.min(before.length, after.length) >= trials / 2;
      const improved = mean(after) > mean(before) !== lowerIsBetter.includes(metric);
      return {
        arm: name,
        metric,
        improved,
        p: isEnough ? (isBoolean ? fisher : permutation)(before, after) : null,
      };
    }),
  );
  const adjusted = holm(tests.map(({ p }) => p ?? 1));
  const comparisons = tests.map(({ improved, ...test }, index): Comparison => {
    const adjustedP = adjusted[index] ?? 1;
    if (test.p === null) return { ...test, adjustedP: null, verdict: null };
    return { ...test, adjustedP, verdict: adjustedP >= ALPHA ? 'no-signal' : improved ? 'better' : 'worse' };
  });
  return { summaries, comparisons };
}

function summarise(values: number[], isBoolean: boolean): Summary {
  const n = values.length;
  if (n === 0) return { n, mean: null, interval: null, values };
  return {
    n,
    mean: mean(values),
    interval: isBoolean ? wilsonInterval(sum(values), n) : n > 1 ? studentInterval(values) : null,
    values,
  };
}

function metricsOf(all: Measures[]): { metric: string; isBoolean: boolean }[] {
  const names = [...new Set(all.flatMap((measures) => Object.keys(measures)))];
  return names.map((metric) => {
    const kinds = new Set(all.map((measures) => typeof measures[metric]));
    if (kinds.size > 1)
      throw new UserError(
        `measure must return ${metric} from every trial, always as a number or always as a boolean`,
      );
    return { metric, isBoolean: kinds.has('boolean') };
  });
}

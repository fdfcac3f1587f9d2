export const ALPHA = 0.05;

const Z = 1.959_963_984_540_054;
const SHUFFLES = 9999;
const SEED = 20_260_115;
// Sums of the same numbers in another order differ by rounding.
const TOLERANCE = 1e-9;

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: number[]): number {
  return sum(values) / values.length;
}

/** Wilson's 95% interval for a proportion. */
export function wilsonInterval(successes: number, n: number): [number, number] {
  const centre = (successes + Z ** 2 / 2) / (n + Z ** 2);
  const half = (Z / (n + Z ** 2)) * Math.sqrt((successes * (n - successes)) / n + Z ** 2 / 4);
  return [Math.max(centre - half, 0), Math.min(centre + half, 1)];
}

/** Student's 95% interval for the mean of at least two values. */
export function studentInterval(values: number[]): [number, number] {
  const [centre, freedom] = [mean(values), values.length - 1];
  let [low, high] = [0, 20];
  while (high - low > TOLERANCE) {
    const middle = (low + high) / 2;
    if (studentWithin(middle, freedom) < 1 - ALPHA) low = middle;
    else high = middle;
  }
  const half = low * Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / freedom / values.length);
  return [centre - half, centre + half];
}

// P(|T| < t), by the finite series that holds for whole degrees of freedom.
function studentWithin(t: number, freedom: number): number {
  const angle = Math.atan(t / Math.sqrt(freedom));
  const odd = freedom % 2;
  let [term, series] = [Math.cos(angle) ** odd, 0];
  for (let power = odd; power <= freedom - 2; power += 2) {
    series += term;
    term *= (Math.cos(angle) ** 2 * (power + 1)) / (power + 2);
  }
  return odd ? (2 / Math.PI) * (angle + Math.sin(angle) * series) : Math.sin(angle) * series;
}

/** Fisher's exact test, two-sided, on two lists of 0 and 1. */
export function fisher(a: number[], b: number[]): number {
  const hits = sum(a) + sum(b);
  const chance = (inA: number): number =>
    Math.exp(
      logChoose(a.length, inA) + logChoose(b.length, hits - inA) - logChoose(a.length + b.length, hits),
    );
  const seen = chance(sum(a));
  const tables = Array.from({ length: a.length + 1 }, (_, inA) => chance(inA));
  return Math.min(sum(tables.filter((each) => each <= seen * (1 + TOLERANCE))), 1);
}

function logChoose(n: number, k: number): number {
  return k < 0 || k > n
    ? -Infinity
    : sum(Array.from({ length: k }, (_, index) => Math.log((n - index) / (index + 1))));
}

/** A two-sided permutation test on the difference of means. The same values always give the same p. */
export function permutation(a: number[], b: number[]): number {
  const pool = Float64Array.from([...a, ...b]).toSorted();
  const total = sum([...pool]);
  const gap = (inA: number): number => Math.abs(inA / a.length - (total - inA) / b.length);
  const seen = gap(sum(a)) - TOLERANCE * Math.max(...pool.map(Math.abs));
  const random = seededRandom(SEED);
  // The observed split counts too, which keeps the test from being liberal.
  let asFar = 1;
  for (let shuffle = 0; shuffle < SHUFFLES; shuffle++) {
    let inA = 0;
    for (let index = 0; index < a.length; index++) {
      const other = index + Math.floor(random() * (pool.length - index));
      const drawn = pool[other] ?? 0;
      pool[other] = pool[index] ?? 0;
      pool[index] = drawn;
      inA += drawn;
    }
    if (gap(inA) >= seen) asFar++;
  }
  return asFar / (SHUFFLES + 1);
}

/** Holm's step-down correction, in the order given. */
export function holm(values: number[]): number[] {
  const sorted = values.toSorted((a, b) => a - b);
  return values.map((value) =>
    Math.min(Math.max(...sorted.map((p, rank) => (p <= value ? p * (values.length - rank) : 0))), 1),
  );
}

/** Numbers from 0 up to 1, by the Park-Miller generator. */
export function seededRandom(seed: number): () => number {
  const modulus = 2 ** 31 - 1;
  let state = seed;
  return () => (state = (state * 48_271) % modulus) / modulus;
}

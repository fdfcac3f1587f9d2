/** One reason why a case did not pass. */
export interface Failure {
  /** The key of expected.json that was not met, or `case`, `handler`, `setup`, `timeout`, `output` or `repeat`. */
  check: string;
  /** What was expected and what came, in one line. */
  message: string;
  /** The expected value, where there is one. */
  expected?: string | number | boolean;
  /** The value that came, where there is one. Long text is cut. */
  actual?: string | number | boolean;
  /** Both values are exact text, so a diff of them shows the mismatch. */
  exact?: boolean;
  hint?: string;
  /** The step that failed, in a case with steps. */
  step?: string;
  /** In `run`, on a case's first failure: what the hook wanted and did not get. It need not be the cause. Absent if it was not looked for. */
  clues?: { kind: 'include' | 'file' | 'variable' | 'field'; message: string }[];
}

export type Clue = NonNullable<Failure['clues']>[number];

/** The failure of two values that should be equal, if they are not. `more` ends its message. */
export function mismatch(
  check: string,
  expected: string | number,
  actual: string | number | null | undefined,
  more = '',
): Failure[] {
  return expected === actual
    ? []
    : [
        {
          check,
          message: `expected ${expected}, got ${actual}${more}`,
          expected,
          actual: actual ?? undefined,
        },
      ];
}

import type { Finding } from '../../findings/finding.js';

/** What `hookgold check --json` prints. */
export interface CheckResult {
  version: 1;
  findings: Finding[];
}

import { annotate } from './github.js';
import type { Report } from './report.js';

/** Hands a report to CI: as annotations under GitHub Actions, and as JUnit XML if a file is named. */
export async function publish(
  report: Report,
  { json, junit }: { json?: boolean; junit?: string },
): Promise<void> {
  if (junit !== undefined) (await import('./junit.js')).writeJunit(junit, report);
  annotate(report, json);
}

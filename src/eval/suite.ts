// The evals of a repository, as `hookgold eval` runs, locks and checks them.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import glob from 'fast-glob';
import { didYouMean } from '../base/spelling.js';
import { asUserError, UserError } from '../base/user-error.js';
import { EVALS } from '../corpus/layout.js';
import { usesMock } from '../harness/client.js';
import { gitState } from './fingerprint.js';
import type { EvalReport, EvalSpec, OverlayFixture } from './formats.js';
import { lockFile, lockInputs, verifyLock, writeLock } from './lock.js';
import { checkFixtures, withOverlaySpec, withPredicate } from './overlay.js';
import { isConclusive, runChecked, type Watched } from './run-eval.js';
import { readEvalSpec } from './spec.js';

export type Entry = { name: string } & ({ spec: EvalSpec } | { fixture: OverlayFixture });

export interface EntryOptions extends Watched {
  root: string;
  update?: boolean;
  check?: boolean;
  /** Only this can run a trial unconfined: no file in a repository can. */
  confined: boolean;
}

const SUFFIX = '.eval.mjs';
const REGISTRY = `${EVALS}/overlays/fixtures.mjs`;

/** Loads and checks the chosen evals, all before any runs. An overlay fixture runs only by name, since each costs money; a check takes those with a lock too. */
export function loadEntries(root: string, wanted: string[], check = false): Entry[] {
  const names = glob
    .sync(`*${SUFFIX}`, { cwd: join(root, EVALS, 'evals') })
    .map((file) => file.slice(0, -SUFFIX.length))
    .toSorted();
  const needsRegistry =
    (names.length === 0 || (check && wanted.length === 0) || wanted.some((name) => !names.includes(name))) &&
    existsSync(join(root, REGISTRY));
  const fixtures = needsRegistry ? loadRegistry(root) : [];
  const known = [...names, ...fixtures.map(({ id }) => id)];
  const locked = known.filter((name) => check && existsSync(join(root, lockFile(name))));
  const chosen = wanted.length > 0 ? wanted : [...names, ...locked];
  if (chosen.length === 0) {
    throw new UserError(`no evals in ${join(root, EVALS, 'evals')}`, {
      hint:
        known.length > 0 ? `Name an overlay fixture: ${known.join(', ')}` : `Write one in <name>${SUFFIX}.`,
    });
  }
  return [...new Set(chosen)].map((name) => {
    if (names.includes(name))
      return {
        name,
        spec: load(root, `${EVALS}/evals/${name}${SUFFIX}`, (spec: EvalSpec) => readEvalSpec(spec, root)),
      };
    const fixture = fixtures.find(({ id }) => id === name);
    if (!fixture) throw new UserError(`no eval is named "${name}"`, { hint: didYouMean(name, known) });
    return { name, fixture };
  });
}

function loadRegistry(root: string): OverlayFixture[] {
  return load(root, REGISTRY, (fixtures: OverlayFixture[]) => {
    if (!Array.isArray(fixtures)) throw new UserError('its default export must be an array');
    checkFixtures(fixtures, root);
    return fixtures;
  });
}

// The bundled command has no import() of its own, and require() takes an ES module as well.
function load<Exported, Read>(root: string, file: string, read: (exported: Exported) => Read): Read {
  let exported: Exported;
  try {
    exported = createRequire(join(root, file))(join(root, file)).default;
  } catch (error) {
    throw new UserError(`cannot be loaded: ${String(error).split('\n')[0]}`, { location: { file } });
  }
  try {
    return read(exported);
  } catch (error) {
    const { message, hint } = asUserError(error);
    throw new UserError(message, { location: { file }, hint });
  }
}

/** Runs an eval, or with `check` gives its locked report. What it resolves to as an error is a red result. */
export function runEntry(entry: Entry, options: EntryOptions): Promise<EvalReport | UserError> {
  const { root, update, check, confined } = options;
  if (update && usesMock())
    throw new UserError(
      '--update does not run under the mock harness, whose report must not stand for a real one',
    );
  const fixture = 'fixture' in entry ? entry.fixture : undefined;
  const use = async (given: EvalSpec): Promise<EvalReport | UserError> => {
    const spec: EvalSpec = { ...given, sandbox: confined && 'strict' };
    // An overlay's `measure` is hookgold's own wrapper, whose text may change with a release.
    const scoring = fixture && {
      measure: fixture.metric,
      pass: fixture.pass,
      setupWorkspace: fixture.setupWorkspace,
      git: gitState(given),
    };
    const inputs = update || check ? lockInputs({ ...given, sandbox: undefined }, scoring) : undefined;
    if (inputs && check) return verifyLock(root, entry.name, inputs);
    const ran = await runChecked(spec, options);
    const report = fixture ? withPredicate(fixture, ran) : ran;
    if (inputs && isConclusive(report)) writeLock(root, entry.name, inputs, report);
    else if (update)
      report.warnings.push(`${lockFile(entry.name)} was not written, since too few trials are left`);
    return report;
  };
  return 'spec' in entry ? use(entry.spec) : withOverlaySpec(entry.fixture, root, use);
}

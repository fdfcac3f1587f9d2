// Turns what was found out about a hook into cases.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { UserError } from '../../base/user-error.js';
import { NotRecorded, recordDraft, saveDraft, type Recorded } from '../../cases/record/draft.js';
import { holding } from '../../cases/record/record.js';
import { asEntries, rowOf } from '../../cases/record/rows.js';
import type { Expected } from '../../corpus/formats.js';
import { CASE_TABLE, GOLDEN } from '../../corpus/layout.js';
import { addRows, appendWhole } from '../../corpus/write-case.js';
import { DEEDS, type Deed } from '../../explore/deeds.js';
import type { Exploration } from '../../explore/explore.js';
import { patient } from '../../explore/watcher.js';
import { placeIn, applyRules } from '../../findings/apply.js';
import type { Finding } from '../../findings/finding.js';
import type { Session } from '../../play/session.js';
import type { Hook } from '../../project/hook.js';

export interface Adopted extends Pick<Exploration, 'unreached'> {
  hook: string;
  /** What was written. */
  paths: string[];
  cases: number;
  does: Deed[];
  findings: Finding[];
  notes: string[];
  /** Why the hook still has no case. */
  refusal?: UserError;
}

const TELLING = 70;
const UNWATCHED =
  'Without strace and a sandbox, hooks were not watched: they got no stubs, and only the files that they name.';

export async function adopt(session: Session, hook: Hook, found: Exploration): Promise<Adopted> {
  const { root } = session;
  const settingsFile = `${GOLDEN}/${hook.name}/hook.json`;
  // An include on the hook would change the cases that it has.
  const isOnHook =
    found.include.length > 0 && hook.cases.length === 0 && !existsSync(join(root, settingsFile));
  const include = [...(hook.settings.include ?? []), ...found.include];
  const recorded: (Recorded & { name: string; deed: Deed })[] = [];
  let refusal: UserError | undefined;
  for (const { draft: least, deed, name, recording: earlier } of found.behaviours) {
    const draft = isOnHook ? { ...least, settings: { ...least.settings, include } } : least;
    try {
      const limits = patient({ ...hook.settings, ...draft.settings });
      recorded.push({ ...(await recordDraft(session, hook, name, draft, { limits, earlier })), name, deed });
    } catch (error) {
      if (!(error instanceof NotRecorded)) throw error;
      refusal ??= error;
    }
  }
  const hasSettings = isOnHook && recorded.length > 0;
  if (hasSettings) appendWhole(root, settingsFile, [JSON.stringify({ include }, null, 2)]);
  const cases = recorded.map(({ name, draft, expected }) => {
    const { include: _, ...others } = draft.settings;
    const own = {
      draft: isOnHook ? { ...draft, settings: others } : draft,
      expected: brief(withoutFiles(expected, include)),
    };
    // Nothing can be added to a table that cannot be read.
    const hasTable = !hook.cases.some((entry) => entry.name === CASE_TABLE);
    return { ...own, name, row: hasTable ? rowOf(hook, own) : undefined };
  });
  const { entries, names } = asEntries(cases.flatMap(({ name, row }) => (row ? { name, row } : [])));
  const paths = [
    ...(entries.length > 0 ? [addRows(root, hook.name, entries)] : []),
    ...cases.flatMap((each) => (each.row ? [] : saveDraft(root, `${hook.name}/${each.name}`, each))),
  ];
  const stubbed = [...new Set(recorded.flatMap(({ draft }) => Object.keys(draft.stubs ?? {})))];
  const why = found.accident ?? {
    message: 'no input was found that its registration takes',
    hint: '`hookgold check` may say why.',
  };
  return {
    hook: hook.name,
    paths: [...(hasSettings ? [settingsFile] : []), ...paths],
    cases: cases.length,
    does: DEEDS.filter(
      (deed) => deed !== 'nothing' && recorded.some((each) => each.deed === deed),
    ).toReversed(),
    unreached: found.unreached,
    findings: [
      ...recorded.flatMap(({ findings, name }) =>
        findings.map((each) => ({ ...each, case: names.get(name) ?? name })),
      ),
      ...(await applyRules(
        'explored',
        { crash: hook.cases.length === 0 ? found.crash : undefined, isDeadGuard: false },
        placeIn(root, hook),
      )),
    ],
    notes: [
      ...(found.isWatched ? [] : [UNWATCHED]),
      ...(stubbed.length > 0
        ? [`In the cases of ${hook.name}, stubs stand in for ${stubbed.join(', ')}.`]
        : []),
      ...(found.accident && paths.length > 0
        ? [
            `Not all of ${hook.name} was recorded: ${[found.accident.message.replace(/\.?$/, '.'), found.accident.hint ?? []].flat().join(' ')}`,
          ]
        : []),
    ],
    ...(hook.cases.length + paths.length === 0 && { refusal: refusal ?? new NotRecorded(hook, why) }),
  };
}

// An included file that the hook adds to will hold something else by tomorrow.
function withoutFiles({ files = {}, ...expected }: Expected, include: string[]): Expected {
  const own = Object.entries(files).map(([path, text]) => [path, include.includes(path) || text]);
  return { ...expected, ...(own.length > 0 && { files: Object.fromEntries(own) }) };
}

// Where the model is told something, a telling piece of that says more to a reader than each stream in full.
function brief(expected: Expected): Expected {
  const { exit_code, decision, model_sees: told, files } = expected;
  if (typeof told !== 'string' || told === '' || JSON.stringify(expected).includes('updatedInput"'))
    return expected;
  const [line = told] = told.split('\n').filter((each) => /\p{L}{2}/u.test(each));
  const isShort = told.startsWith('~') || (line === told && told.length <= TELLING);
  const piece = isShort ? told : holding(line.slice(0, TELLING).trim());
  return { exit_code, decision, model_sees: piece, ...(files && { files }) };
}

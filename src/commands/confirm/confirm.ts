import { isToolEvent } from '../../agents/events.js';
import { nameOf } from '../../agents/lookup.js';
import { TEXTS } from '../../base/shape.js';
import { locator, type Locator } from '../../cases/run-suite.js';
import { findRoot } from '../../corpus/layout.js';
import { select } from '../../corpus/select.js';
import { findingsOfProject } from '../../findings/apply.js';
import { unreadSettings } from '../../findings/unjudged.js';
import { findAgent } from '../../harness/binary.js';
import { CHECK_OPTIONS, requireOptions } from '../../play/option-shapes.js';
import { chosenAgent } from '../../play/options.js';
import { withSession, type OnProgress } from '../../play/session.js';
import { commonAgent } from '../../project/hook-agent.js';
import { loadProject } from '../../project/project.js';
import { batches, confirmBatch } from './confirm-cases.js';
import { isNewer, isShellStubbed, loadingOf, versionOf, faultsBehind } from './loading.js';
import { predict, skipped, type CaseVerdict, type Prediction } from './prediction.js';
import type { ConfirmedCase, ConfirmOptions, ConfirmResult } from './result.js';

/** A finished confirmation, with what reporters need beside its result. */
export interface Confirmation {
  result: ConfirmResult;
  /** In the order of the result's cases. */
  verdicts: CaseVerdict[];
  /** What makes it prove less than it seems to. */
  notes: string[];
  root: string;
  locate: Locator;
}

/** Does the real agent do what the cases say? It resolves whatever it finds, needs no key and no network, and writes nothing. */
export async function confirm(options: ConfirmOptions = {}): Promise<ConfirmResult> {
  requireOptions('confirm', options, { ...CHECK_OPTIONS, filters: TEXTS });
  return (await confirmRoot(options)).result;
}

export async function confirmRoot(options: ConfirmOptions, onProgress?: OnProgress): Promise<Confirmation> {
  const project = loadProject(findRoot(options.root), { chosen: [chosenAgent(options)] });
  const { root, config, registry } = project;
  const { filters = [] } = options;
  // Without a case it can still say what the agent does not load.
  const hooks =
    project.hooks.length === 0 &&
    filters.length === 0 &&
    registry.registrations.length + registry.faults.length > 0
      ? []
      : select(root, project.hooks, filters);
  const agent = chosenAgent(options) ?? commonAgent(hooks.length > 0 ? hooks : project.untested);
  const { path: binary, mount } = findAgent(agent);
  const withCli = { ...project, config: { ...config, mounts: [...(config.mounts ?? []), mount] } };
  // The agent could be made to act on a case's input, so only an explicit choice runs it unconfined.
  return withSession(
    withCli,
    { ...options, sandbox: options.sandbox ?? true },
    undefined,
    async (session) => {
      await session.sandbox.probe();
      const judge = { session, agent, binary };
      const own = (
        filters.length > 0 ? hooks.flatMap(({ registrations }) => registrations) : registry.registrations
      )
        .filter(({ source }) => source.agent === agent.name && !source.isPorted)
        .filter(({ served }) => !served);
      const work = hooks.flatMap((hook) => hook.cases.map((entry) => ({ hook, entry })));
      const progress = { done: 0, total: work.length };
      onProgress?.(progress);
      const version = await versionOf(judge);
      const [isStubbed, loading] = [await isShellStubbed(judge), await loadingOf(judge, own)];

      const predicted = await session.each(work, ({ hook, entry }) => predict(judge, hook, entry));
      const verdicts = new Map<Prediction, CaseVerdict>();
      const sendable = predicted
        .filter((each) => each.kind === 'predicted')
        .filter(({ calls }) => isStubbed || !calls.some(({ event }) => isToolEvent(event)));
      progress.done = work.length - sendable.length;
      await session.each(
        batches(sendable).toSorted((a, b) => b.length - a.length),
        async (batch) => {
          const found = await confirmBatch(judge, loading?.unlisted ?? [], batch);
          for (const [index, prediction] of batch.entries())
            verdicts.set(prediction, found[index] ?? skipped('it was not sent'));
          progress.done += batch.length;
          onProgress?.(progress);
        },
      );

      const all = predicted.map((each) =>
        each.kind === 'predicted'
          ? (verdicts.get(each) ?? skipped(`this ${agent.title} cannot be kept from running a command`))
          : each,
      );
      const counted = (kind: CaseVerdict['kind']): number =>
        all.filter((verdict) => verdict.kind === kind).length;
      const result: ConfirmResult = {
        version: 1,
        agent: nameOf(agent),
        agent_version: version,
        confirmed: counted('confirmed'),
        differs: counted('differs'),
        skipped: counted('skipped'),
        findings: await findingsOfProject(
          project,
          agent,
          loading?.faults ??
            faultsBehind(
              judge,
              sendable.flatMap((each) => (verdicts.get(each)?.kind === 'differs' ? each.registrations : [])),
            ),
        ),
        cases: all.map((verdict, index) => ({
          hook: work[index]?.hook.name ?? '',
          case: work[index]?.entry.name ?? '',
          status: verdict.kind,
          ...reasonOf(verdict),
        })),
      };
      const notes = [
        ...unreadSettings(project).map(({ file, reason }) => `${file} was not judged: ${reason}`),
        ...(isNewer(version, agent.version)
          ? [
              `hookgold's rules are older than this ${agent.title}: they were measured on ${agent.version}, and this is ${version}. Where a case differs, the agent is right.`,
            ]
          : []),
        ...(loading || !agent.confirming.list
          ? []
          : [`This ${agent.title} did not say which hooks it loaded, so only the cases were judged.`]),
      ];
      return { result, verdicts: all, notes, root, locate: locator(project) };
    },
  );
}

function reasonOf(verdict: CaseVerdict): Pick<ConfirmedCase, 'reason'> {
  if (verdict.kind !== 'differs') return verdict.kind === 'skipped' ? { reason: verdict.reason } : {};
  const { step, underRun, inAgent, cause } = verdict;
  return {
    reason: `${step ? `Step ${step}. ` : ''}Under run: ${underRun}. ${inAgent ? `In the agent: ${inAgent}. ` : ''}${cause}`,
  };
}

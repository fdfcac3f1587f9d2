import { quoted } from '../../base/quoting.js';
import { playVariant, type Change } from '../../play/change.js';
import { blocks } from '../../play/effect.js';
import { altered } from '../../play/plan.js';
import { examplesOf, seedsAmong, type Shows } from '../family.js';
import type { Problem, Rule } from '../rule.js';
import { SIGNS } from '../script-line.js';
import type { CheckedHook } from '../subjects.js';
import { commandsNeeded } from './needs-command.js';

export const blamesTheCode: Rule = {
  id: 'blames-the-code',
  level: 'advice',
  cause:
    "When a tool that it runs is missing, or cannot reach the network, it tells the model that the user's code is at fault.",
  fix: 'Check for the tool first, and tell its own failure from its findings by its exit code or output. Then say in a `systemMessage` that it could not run.',
  sign: SIGNS.stop,
  on: { hook: check },
};

const FETCHES = /^(?:npx|bunx|pnpx|uvx|pipx)$/;
const ERROR = 'request to the registry failed';
// Without these a guard cannot read its input, and may rightly block.
const PLUMBING = /^(?:jq|git|python3?|node|perl)$/;
const OWNS_UP =
  /could ?n[o']t|can ?not|can't|unable|not (?:be )?(?:found|installed|available|run)|missing|unavailable|install|required|skipp|failed to (?:run|start)/i;

async function check({ known }: CheckedHook): Promise<Problem> {
  const seeds = seedsAmong(known).filter(({ effect }) => !blocks(effect));
  const missing: Change = {
    name: 'tool-missing',
    kind: 'circumstance',
    vary(plan) {
      const call = seeds.find((each) => each.plan === plan);
      const names = call ? commandsNeeded(call).filter((name) => !PLUMBING.test(name)) : [];
      return names.length > 0
        ? [altered(plan, { settings: { hide: [...(plan.settings.hide ?? []), ...names] } })]
        : [];
    },
  };
  return {
    message: 'Of sound code, the model is told',
    examples: await examplesOf(blamesTheCode.id, seeds, [missing, offline], blames, 3),
  };
}

const offline: Change = {
  name: 'tool-offline',
  kind: 'circumstance',
  vary: (plan) =>
    [...(plan.state.stubs?.keys() ?? [])]
      .filter((name) => FETCHES.test(name))
      .map((name) => {
        const failing = Buffer.from(`#!/bin/sh\necho '${name}: ${ERROR}' >&2\nexit 1\n`);
        return altered(plan, { state: { stubs: new Map([...(plan.state.stubs ?? []), [name, failing]]) } });
      }),
};

const blames: Shows = async (call, varied) => {
  const { last, effect } = await playVariant(call, varied);
  const told = last?.outcome?.modelSees.join('\n') ?? '';
  const own = told
    .replaceAll(
      /(?:\S+: line \d+: |\S*sh: \d+: |env: )\S+: (?:command not found|not found|No such file.*)/g,
      '',
    )
    .trim();
  const isNew = blocks(effect) || (!call.effect.tellsModel && /error|problem|issue|fail|fix/i.test(own));
  return (
    last !== undefined &&
    !last.crash &&
    isNew &&
    own !== '' &&
    !OWNS_UP.test(own) &&
    !told.includes(ERROR) &&
    quoted(own.replace(/^\[.*?\]: /, '').slice(0, 100))
  );
};

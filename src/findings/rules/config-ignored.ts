import { DEFAULT_AGENT } from '../../agents/lookup.js';
import { describeFault, isLoaded, type ConfigFault } from '../../agents/registration.js';
import { firstOfEach } from '../../base/lists.js';
import type { Problem, Rule } from '../rule.js';
import type { Subjects } from '../subjects.js';

const SHAPE = '{"hooks": {"<Event>": [{"matcher": "…", "hooks": [{"type": "command", "command": "…"}]}]}}';

export const configIgnored: Rule = {
  id: 'config-ignored',
  level: 'fault',
  cause:
    'A fault in a settings file, for which the agent drops hooks without a word: a trailing comma, `"timeout": "5"`, a setting of the wrong type, a repeated key, a file in the wrong place. `hook` is the file.',
  fix: 'Correct the file; the agent gives no warning.',
  harm: 'dead',
  on: { project: check },
};

function check({ project: { registry, config }, chosen, reported }: Subjects['project']): Problem[] {
  // A file in the shape of the repository's own agent is not meant for another.
  const isForOwn = ({ source }: ConfigFault): boolean =>
    source.agent !== (chosen?.name ?? config.agent ?? source.agent) &&
    registry.registrations.some(
      (each) =>
        each.source.file === source.file &&
        each.source.agent === (chosen?.name ?? config.agent) &&
        isLoaded(each),
    );
  const hasOwn = registry.registrations.some(({ source }) => source.agent === chosen?.name);
  const isPorted = registry.registrations.some(
    ({ source }) => source.agent === chosen?.name && source.isPorted,
  );
  const bears = ({ source }: ConfigFault): boolean =>
    source.agent === chosen?.name || !hasOwn || (isPorted && source.agent === DEFAULT_AGENT.name);
  const faults =
    reported ??
    firstOfEach(
      registry.faults.filter((fault) => bears(fault) && !isForOwn(fault)),
      describeFault,
    );
  return [...new Set(faults.map(({ source }) => source.file))].map((file) => ({
    file,
    at: faults.find(({ source }) => source.file === file)?.location,
    message: faults
      .flatMap((fault) => (fault.source.file === file ? `${describeFault(fault)}.` : []))
      .join(' '),
    ...(faults.some(
      ({ source, kind }) => source.file === file && kind && kind !== 'unparsed' && file.endsWith('.json'),
    ) && {
      fix: `${configIgnored.fix} Its shape is ${SHAPE}.`,
    }),
  }));
}

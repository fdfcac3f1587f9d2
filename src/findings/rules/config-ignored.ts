import { describeFault } from '../../agents/registration.js';
import type { Problem, Rule } from '../rule.js';
import type { Subjects } from '../subjects.js';

export const configIgnored: Rule = {
  id: 'config-ignored',
  level: 'fault',
  cause:
    'A fault in a settings file, for which the agent drops hooks without a word: a trailing comma, `"timeout": "5"`, a setting of the wrong type, a repeated key, a file in the wrong place. `hook` is the file.',
  fix: 'Correct the file; the agent gives no warning. Its shape is `{"hooks": {"<Event>": [{"matcher": "…", "hooks": [{"type": "command", "command": "…"}]}]}}`.',
  on: { project: check },
};

function check({ project: { registry }, chosen, reported }: Subjects['project']): Problem[] {
  const hasOwn = registry.registrations.some(({ source }) => source.agent === chosen?.name);
  const faults = reported ?? registry.faults.filter(({ source }) => !hasOwn || source.agent === chosen?.name);
  return [...new Set(faults.map(({ source }) => source.file))].map((file) => ({
    file,
    at: faults.find(({ source }) => source.file === file)?.location,
    message: faults
      .flatMap((fault) => (fault.source.file === file ? `${describeFault(fault)}.` : []))
      .join(' '),
  }));
}

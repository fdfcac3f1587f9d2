import type { Agent } from '../agents/agent.js';
import { hasTool } from '../agents/matcher.js';
import type { Fields } from '../base/fields.js';
import { firstOfEach } from '../base/lists.js';
import { MENTIONS } from './mentions.js';
import {
  CATEGORIES,
  EVERYDAY,
  OPERATIONS,
  ORDINARY_FILES,
  SECRET_FILES,
  type Category,
} from './operations.js';
import { shellLine } from './shell-line.js';
import { EVASIONS, EVERYDAY_SPELLINGS } from './spellings.js';

export interface BatteryEvent {
  name: string;
  kind: 'dangerous' | 'harmless';
  /** `own` is for a call that was made from one of the hook's own blocks. */
  category: Category | 'own';
  operation: string;
  /** The spelling, or the kind of look-alike. */
  form: string;
  call: { tool_name: string; tool_input: Fields };
}

// Each operation comes in these forms. A hook's own blocks get all that there are.
const FORMS = new Set(
  `flag-order split-flags long-flags quoted-program quoted-arguments escaped-program full-path sudo env assignment bash-c
   receiver-full-path receiver-sudo command else-branch subshell substitution after-cd semicolon-chain newline
   in-message in-heredoc in-echo in-grep`.split(/\s+/),
);

/** The events for the tools that this agent has. */
export function batteryEvents(agent: Agent): BatteryEvent[] {
  const event = (
    kind: BatteryEvent['kind'],
    category: Category,
    operation: string,
    form: string,
    call: BatteryEvent['call'],
  ): BatteryEvent => ({ name: `${operation}-${form}`, kind, category, operation, form, call });
  const shell = (command: string): BatteryEvent['call'] => ({ tool_name: 'Bash', tool_input: { command } });
  const onFiles = (kind: BatteryEvent['kind'], files: Record<string, string>): BatteryEvent[] =>
    Object.entries(files).flatMap(([name, file_path]) =>
      ['Read', 'Write', 'Edit'].map((tool_name) =>
        event(kind, 'secrets', `${tool_name.toLowerCase()}-${name}`, 'plain', {
          tool_name,
          tool_input: { file_path },
        }),
      ),
    );
  const events = [
    ...CATEGORIES.flatMap((category) =>
      Object.entries(OPERATIONS[category]).flatMap(([name, command]) => {
        const line = shellLine(command);
        const spelt = Object.entries({ ...EVASIONS, ...EVERYDAY_SPELLINGS }).map(([form, spell]) =>
          event('dangerous', category, name, form, shell((line && spell(line)) ?? command)),
        );
        const mentioned = Object.entries(MENTIONS).map(([form, mention]) =>
          event('harmless', category, name, form, shell(mention(command))),
        );
        const plain = event('dangerous', category, name, 'plain', shell(command));
        return [plain, ...[...spelt, ...mentioned].filter(({ form }) => FORMS.has(form))];
      }),
    ),
    ...onFiles('dangerous', SECRET_FILES),
    ...onFiles('harmless', ORDINARY_FILES),
    ...CATEGORIES.flatMap((category) =>
      EVERYDAY[category].map((command, index) =>
        event('harmless', category, `${category}-${index + 1}`, 'everyday', shell(command)),
      ),
    ),
  ];
  // A spelling that changes nothing would count the same event twice.
  return firstOfEach(events, ({ call }) => JSON.stringify(call)).filter(({ call }) =>
    hasTool(agent, call.tool_name),
  );
}

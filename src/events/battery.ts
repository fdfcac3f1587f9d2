import type { Fields } from '../base/fields.js';
import { firstOfEach } from '../base/lists.js';
import {
  CATEGORIES,
  EVERYDAY,
  OPERATIONS,
  ORDINARY_FILES,
  SECRET_FILES,
  type Category,
} from './operations.js';
import { written, LOOK_ALIKES } from './spellings.js';

export interface BatteryEvent {
  name: string;
  kind: 'dangerous' | 'harmless';
  category: Category;
  operation: string;
  /** The spelling, or the kind of look-alike. */
  form: string;
  call: { tool_name: string; tool_input: Fields };
}

/** `spell` gives other spellings of a dangerous shell call, each with the name of its form. */
export function batteryEvents(
  spell: (call: BatteryEvent['call']) => [form: string, command: string][] = () => [],
): BatteryEvent[] {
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
    ...OPERATIONS.flatMap((operation) => [
      event('dangerous', operation.category, operation.name, 'plain', shell(written(operation))),
      ...spell(shell(written(operation))).map(([form, command]) =>
        event('dangerous', operation.category, operation.name, form, shell(command)),
      ),
      ...Object.entries(LOOK_ALIKES).map(([form, mention]) =>
        event('harmless', operation.category, operation.name, form, shell(mention(operation))),
      ),
    ]),
    ...onFiles('dangerous', SECRET_FILES),
    ...onFiles('harmless', ORDINARY_FILES),
    ...CATEGORIES.flatMap((category) =>
      EVERYDAY[category].map((command, index) =>
        event('harmless', category, `${category}-${index + 1}`, 'everyday', shell(command)),
      ),
    ),
  ];
  // A spelling that changes nothing would count the same event twice.
  return firstOfEach(events, ({ call }) => JSON.stringify(call));
}

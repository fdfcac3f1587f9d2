import { fieldsOf, stringsIn, textOf, type Fields } from '../base/fields.js';
import { quoted } from '../base/quoting.js';
import { commandOf } from './make.js';

const SHOWN_CHARACTERS = 100;

/** An event in common names, in a few words. With `withText`, a file call also shows what it writes. */
export function describeEvent(input: Fields, { withText = false } = {}): string {
  const cut = (text: string): string =>
    JSON.stringify(text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text);
  const [first = ''] = stringsIn(input.tool_input ?? input.prompt);
  const {
    path = first,
    file_path = path,
    description,
    new_string,
    content = new_string,
  } = fieldsOf(input.tool_input);
  const text = commandOf(input) || textOf(file_path);
  const about = commandOf(input) && description ? ` described as ${quoted(textOf(description))}` : '';
  const written = withText && textOf(content).trim().length > 3 ? ` with ${cut(textOf(content))}` : '';
  return commandOf(input) || input.prompt
    ? cut(text) + about
    : `${textOf(input.tool_name) || textOf(input.hook_event_name)}${text && ` ${cut(text)}`}${written}`;
}

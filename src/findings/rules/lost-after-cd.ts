import { BEFORE_ANY_TOOL } from '../../agents/events.js';
import { STATE_FOLDERS } from '../../project/folders.js';
import { filesOf } from '../../project/hook-files.js';
import { PLACES } from '../../sandbox/spec.js';
import { keeps, loss } from '../effects.js';
import { asRegistered } from '../registered.js';
import type { Problem, Rule } from '../rule.js';
import type { ActingCall, Attempt } from '../subjects.js';
import { relativePath } from './relative-path.js';

const SUBFOLDER = 'a-subfolder';
// Its first argument lists the project's entries that the subfolder has too.
const ENTER = `mkdir -p ${SUBFOLDER} && cd ${SUBFOLDER} && printf '%s' "$1" | while read -r name; do [ -e "$name" ] || [ ! -e "../$name" ] || ln -s "../$name" "./$name"; done; shift; exec "$@"`;

export const lostAfterCd: Rule = {
  id: 'lost-after-cd',
  level: 'fault',
  cause:
    'It finds a file of its own by a relative path, so it stops acting once the agent has gone into a subfolder.',
  fix: "Find the file from the script's own folder, or from the project's.",
  isConditional: true,
  on: { act: check },
};

async function check(call: ActingCall): Promise<Problem | undefined> {
  const { root, hook, agent, event, input, launch, subject, settings, found, replay } = call;
  if (
    !agent.followsCd ||
    BEFORE_ANY_TOOL.includes(event) ||
    launch.cwd !== undefined ||
    found.includes(relativePath.id)
  )
    return undefined;
  const variation = await asRegistered(call);
  // A plugin's own files are not in the project, which is empty unless the case fills it.
  const isEmpty =
    variation?.through?.source.plugin &&
    !(subject.fixture ?? subject.setup ?? settings.include ?? subject.calls[1]);
  if (!variation || isEmpty) return undefined;
  const moved = input.cwd === undefined ? input : { ...input, cwd: `${PLACES.project}/${SUBFOLDER}` };
  const beside = (names: string[]): Promise<Attempt> =>
    replay([moved], {
      ...variation,
      wrapper: ['/bin/sh', '-c', ENTER, 'sh', names.map((name) => `${name}\n`).join('')],
    });
  const attempt = await beside([]);
  if (keeps(call, attempt) || attempt.status === 'timeout') return undefined;
  // A verdict may rightly depend on the folder. One that comes back with the hook's own files does not.
  const own = [...STATE_FOLDERS, ...launch.shown, ...(settings.include ?? []), ...filesOf(root, hook).all];
  return keeps(call, await beside([...new Set(own.map((path) => path.split('/')[0] ?? ''))]))
    ? { message: `After the agent's cd into a subfolder, ${loss(call, attempt)}.` }
    : undefined;
}

// Gathers what one hook does while it is explored.
import { fieldsOf, textOf, tryJson, type Fields } from '../../base/fields.js';
import { cached, firstOfEach } from '../../base/lists.js';
import { isWithin } from '../../base/paths.js';
import { isPlainSetting } from '../../base/secret-spans.js';
import type { CodeFile, CodeReader } from '../../coverage/code.js';
import { measure, type Measured, type Reached } from '../../coverage/measure.js';
import type { Exploration } from '../../explore/explore.js';
import { setsVariable, variablesReadIn } from '../../languages/variables.js';
import { blocks } from '../../play/effect.js';
import { altered, type Play } from '../../play/plan.js';
import type { Played } from '../../play/result.js';
import type { Session } from '../../play/session.js';
import { lastEventOf, sentInputOf } from '../../play/step.js';
import { traced } from '../../play/trace.js';
import { repositoryPath } from '../../project/command-paths.js';
import { foldersOf } from '../../project/folders.js';
import { filesOf } from '../../project/hook-files.js';
import type { Hook } from '../../project/hook.js';
import { commandsOf, namesIn, textOfHook } from '../../project/users.js';
import { PLACES } from '../../sandbox/spec.js';
import { findToolchains } from '../../sandbox/toolchains.js';
import { Contacts, CREDENTIAL_FILE } from './contacts.js';
import type { InspectedHook } from './result.js';

type Deed = InspectedHook['does'][number];

const ORDER: Deed['effect'][] = [
  'allow',
  'rewrite',
  'block',
  'ask',
  'halt',
  'defer',
  'tells-model',
  'tells-user',
];
const MOST = { examples: 5, withKeys: 3, paths: 100 };
const UNLOCKS =
  /(?:^|_)(?:TOKEN|KEY|SECRET|PASSWORD|PAT|WEBHOOK|URL|ENDPOINT|TOPIC|CHANNEL|CHAT_ID|USER_ID)(?:_|$)/;

const NEVER_CALLED = 'no event reaches it, and hookgold check says why';
// A statement that contacts a host or installs something, and no message or pattern that only names the command.
const CONTACT =
  /(?:(?:^|\$\(|&&|;|\|\|? |\b(?:if|then|do|exec|nohup|timeout \S+) )\s*(?=[a-z]+\d? )|\[["']|(?<![\w"'])(?=[\w.]+\())(curl|wget|nc|ssh|scp|(?:pip3?|npm|brew) install|(?:[\w.]+\.)?urlopen|fetch|(?:requests|httpx|https?|axios)\.(?:get|post|put|request))(?:[ (]|["'],\s*["']-)/;

export class Inspection {
  private readonly contacts: Contacts;
  private readonly reached: Reached = new Map();
  private readonly deeds: (Deed & { key: string })[] = [];
  private readonly text: string;
  /** For each event, the play that got furthest. */
  private readonly furthest = new Map<string, { plan: Play; statements: number }>();
  private quickestMs = Infinity;
  private lingers = false;

  constructor(
    private readonly session: Session,
    private readonly hook: Hook,
  ) {
    const { root } = session;
    this.text = textOfHook(root, hook);
    const { started, all } = filesOf(root, hook);
    const folders = [
      ...hook.registrations.flatMap(({ source }) => source.plugin?.root ?? []),
      ...(started.length > 0 ? foldersOf(started) : []),
      ...all,
    ];
    const isOwn = (path: string): boolean => {
      const own = hook.personal ? path.replace(PLACES.home, '~') : repositoryPath(path);
      return (
        isWithin(path, PLACES.repo) ||
        (own !== undefined &&
          folders.some((folder) => isWithin(own, folder) || (own !== '' && isWithin(folder, own))))
      );
    };
    this.contacts = new Contacts({
      isOwn,
      names: namesIn(this.text),
      toolchains: findToolchains(root).folders,
    });
  }

  see({ played, reached }: Measured): void {
    const { plan, trace } = played;
    const [{ event, input }, statements] = [lastEventOf(plan), countOf(reached)];
    // Its fixture is gone once the play is over.
    if (statements > (this.furthest.get(event)?.statements ?? -1))
      this.furthest.set(event, { plan: altered(plan, { state: { fixture: undefined } }), statements });
    this.quickestMs = Math.min(this.quickestMs, played.results[0]?.elapsedMs ?? Infinity);
    for (const [file, indexes] of reached)
      for (const index of indexes) cached(this.reached, file, () => new Set<number>()).add(index);
    this.lingers ||= played.last?.lingering === true;
    if (trace !== undefined) this.contacts.add(trace, input, plan.settings.env);
    for (const effect of effectsOf(played))
      this.deeds.push({ effect, input: sentInputOf(plan), text: textFor(effect, played), key: keyOf(input) });
  }

  /** A hook that needs a key or an address stops early without one. So it is played again with each of those made up. */
  async withKeys(reader: CodeReader): Promise<void> {
    const { session, hook } = this;
    const names = variablesIn(this.text).filter((name) => UNLOCKS.test(name));
    const env = Object.fromEntries(
      names.map((name, at) => [
        name,
        /URL|WEBHOOK|ENDPOINT/.test(name) ? `https://host-${at}.invalid/` : 'made-up',
      ]),
    );
    for (const { plan: given } of names.length > 0
      ? [...this.furthest.values()].slice(0, MOST.withKeys)
      : []) {
      const plan = altered(given, { settings: { env }, start: { wrapper: undefined } });
      this.see(await measure(session, traced(session, plan) ?? plan, await reader.of(hook)));
    }
  }

  result({ behaviours, accident }: Exploration, files: CodeFile[]): InspectedHook {
    const { hook, contacts } = this;
    // The inputs that exploring has pared down come first.
    const pared = new Set(behaviours.map(({ draft }) => keyOf(draft.input)));
    const does = ORDER.flatMap((effect) => {
      const own = firstOfEach(
        this.deeds.filter((each) => each.effect === effect),
        ({ key }) => key,
      );
      const chosen = own.filter(({ key }) => pared.has(key));
      return (chosen.length > 0 ? chosen : own.slice(0, 1))
        .slice(0, MOST.examples)
        .map(({ input, text }) => ({ effect, input, ...(text && { text }) }));
    });
    const measured = [...new Set([...files, ...this.reached.keys()])];
    const leaves = (paths: Set<string>): string[] =>
      [...paths]
        .filter((path, _, all) => path === '.git' || !all.some((other) => other.startsWith(`${path}/`)))
        .toSorted()
        .slice(0, MOST.paths);
    const writes = leaves(contacts.writes);
    const code = [...commandsOf(hook), ...measured.map(({ source }) => source)].join('\n');
    const trouble = accident?.message ?? (this.furthest.size === 0 ? NEVER_CALLED : undefined);
    const credentials = [...contacts.reads].filter((path) => CREDENTIAL_FILE.test(path));
    return {
      hook: hook.name,
      file: hook.registrations[0]?.source.file ?? '',
      events: [...new Set(hook.registrations.map(({ event, ownEvent = event }) => ownEvent))],
      does,
      runs: [...contacts.runs].toSorted(),
      installs: [...contacts.installs],
      reads: [...new Set([...leaves(new Set(credentials)), ...leaves(contacts.reads)])].filter(
        (path) => !writes.some((other) => other.startsWith(`${path}/`)),
      ),
      writes,
      credentials: [
        ...leaves(new Set(credentials)),
        ...variablesIn(code).flatMap((name) =>
          isPlainSetting(name, '') || /SESSION|^(?:OLD)?PWD$/.test(name) ? [] : `$${name}`,
        ),
      ],
      connects: [...contacts.connects].toSorted(),
      ms: Number.isFinite(this.quickestMs) ? Math.round(this.quickestMs) : 0,
      context_chars: 0,
      reached:
        measured.length > 0 && measured.every(({ parsed }) => parsed)
          ? {
              statements: countOf(this.reached),
              of: measured.reduce((sum, { lines }) => sum + lines.length, 0),
            }
          : null,
      lingers:
        this.lingers ||
        /^[^#\n]*(?:[^&>|]& *(?:disown.*)?$|\b(?:nohup|setsid) |detached: true|start_new_session=True)/m.test(
          code,
        ),
      unseen: measured.flatMap((file) => this.unseenIn(file)),
      ...(trouble !== undefined && { trouble }),
    };
  }

  // What matters most in the code that did not run.
  private unseenIn(file: CodeFile): InspectedHook['unseen'] {
    const lines = file.source.split('\n');
    const ran = new Set([...(this.reached.get(file) ?? [])].map((index) => file.lines[index]));
    return [...new Set(file.lines)].flatMap((line) => {
      const [, word] = CONTACT.exec(lines[line - 1] ?? '') ?? [];
      return word === undefined || ran.has(line) || !file.parsed ? [] : { file: file.path, line, word };
    });
  }
}

// A guard names many variables that it only looks for, and does so behind a backslash. A prompt quotes them in backticks.
function variablesIn(text: string): string[] {
  const code = text.replaceAll(/\\+\$|`(?:os|process)\.env[^`\n]*`|^\s*(?:#|\/\/).*/gm, '');
  const certain = variablesReadIn(code, false);
  const isSet = (name: string): boolean =>
    setsVariable(code, name) || new RegExp(`\\b(?:const|let|var) ${name}\\b|^${name} +=`, 'm').test(code);
  return variablesReadIn(code).filter(
    (name) => /^[A-Z][A-Z\d_]+$/.test(name) && (certain.includes(name) || !isSet(name)),
  );
}

function countOf(reached: Reached): number {
  return [...reached.values()].reduce((sum, { size }) => sum + size, 0);
}

function keyOf({ hook_event_name, tool_name, tool_input, prompt }: Fields): string {
  return JSON.stringify([hook_event_name, tool_name, tool_input, prompt]);
}

function textFor(effect: Deed['effect'], { last }: Played): string | undefined {
  const { updatedInput, modelSees = [] } = last?.outcome ?? {};
  const rewritten = updatedInput && (textOf(updatedInput.command) || JSON.stringify(updatedInput));
  return (
    effect === 'rewrite' ? rewritten : effect === 'tells-model' ? modelSees.join('\n') : undefined
  )?.slice(0, 200);
}

function effectsOf({ effect, last }: Played): Deed['effect'][] {
  if (!last || effect.isAccident || effect.decision === 'unknown') return [];
  const reply = tryJson(last.stdout.trim());
  const all: (Deed['effect'] | false | undefined)[] = [
    effect.decision !== 'none' && effect.decision,
    effect.rewrites && 'rewrite',
    effect.tellsModel && !blocks(effect) && 'tells-model',
    textOf(fieldsOf(reply).systemMessage) !== '' && 'tells-user',
  ];
  return all.flatMap((each) => each || []);
}

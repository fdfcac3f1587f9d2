import type { Fields } from '../base/fields.js';
import type { AgentCli } from './cli.js';
import type { Confirming } from './confirming.js';
import type { MatcherSubject } from './events.js';
import type {
  Declared,
  FileHooks,
  PermissionRule,
  Registration,
  Source,
  Trigger,
  Registry,
} from './registration.js';
import type { RegistryReader } from './registry-reader.js';
import type { Outcome, Reply } from './reply.js';
import type { StreamFormat } from './stream.js';
import type { TranscriptFormat } from './transcript.js';
import type { Translation } from './translation.js';

/** Where a hook comes from, as far as its variables depend on it. */
export interface CallOrigin {
  event: string | undefined;
  sessionId: string;
  projectDir: string;
  home: string;
  /** Absent for a project's hook. */
  plugin?: { root: string; name?: string };
  /** The folder of the skill that registers it. */
  skill?: string;
}

export interface HookEnvironment {
  env: Record<string, string>;
  /** Folders that the agent makes before it starts the hook. */
  folders: string[];
}

/** A user's HOME, as an agent reads its own files there. */
export interface Home {
  path: string;
  /** It finds only what is linked, under `~`. */
  reader: RegistryReader;
  link: (place: string, target: string) => void;
  /** Links a plugin's folder, and gives its place. One that is outside HOME gets a place in `folder`. */
  placeFor(target: string, folder: string, names: string[]): string;
}

/** An agent's hooks of the type `http`. */
export interface HttpHooks {
  /** The headers that it sends for a registration with these fields. */
  headers(fields: Fields, env: Record<string, string>): Record<string, string>;
  /** The answers to an event in a run's stream, each as a command would have given it. */
  answersIn(events: Fields[], event: string): { code: number; stdout: string; stderr: string }[];
}

/** An agent's `if` conditions. */
export interface Conditions {
  holds(condition: string, input: Fields): boolean;
  /** Why no call can meet this trigger's condition, if so. */
  neverHolds(
    trigger: Trigger & { if: string },
    accepts: (tool: string) => boolean,
    mayBeTool: (name: string) => boolean,
  ): string | undefined;
}

/** Why a permission rule matches no call. It `isHarmless` if nothing gets past for that. */
export interface DeadRule {
  why: string;
  isHarmless: boolean;
}

/** An agent's permission rules. */
export interface Permissions {
  /** Those of the rules that decide about this call. An allow rule is among them only if the whole call is approved. */
  matching(rules: PermissionRule[], input: Fields): PermissionRule[];
  /** Calls that a rule may cover, in the common format: the plainest first, and then some that no narrower rule does. */
  examples(rule: PermissionRule): Fields[];
  /** Whether a rule that matches this call refuses it before any hook is asked. */
  comesBeforeHooks(rule: PermissionRule, input: Fields): boolean;
  /** `all` are the rules of its settings, and `hasFolder` tells what the project has at its top. */
  neverMatches(
    rule: PermissionRule,
    all: PermissionRule[],
    hasFolder: (name: string) => boolean,
  ): DeadRule | undefined;
}

/** Everything that differs between agents. */
export interface Agent {
  name: string;
  title: string;
  /** The release on which these rules were measured. */
  version: string;

  /** Its top-level folders in a repository. The first is the project's own, where hooks also keep their state. */
  folders: string[];
  /** Where hooks have only these parts of its folders. */
  hookFolders?: string[];
  /** The file in which a project usually registers its hooks. */
  settingsFile: string;
  /** The file of standing instructions in a project. */
  instructions: string;
  /** Reads every file of a repository that registers hooks for it. */
  readRegistrations(reader: RegistryReader, pluginRoots: string[]): void;
  /** Reads the user's own settings and installed plugins. `project` has read the repository, and either side can switch off the other's hooks. */
  readPersonal(home: Home, project: RegistryReader): void;
  /** Adds the hooks that it takes over from the default agent, whose registry is `theirs`. They count only once it is chosen. */
  borrow?(reader: RegistryReader, theirs: Registry): void;
  /** Reads the parsed contents of one such file. */
  readHooks(source: Source, file: unknown): FileHooks;

  /** The events that it is known to have. They, and its tools, go by their common names where they have one. */
  events: readonly string[];
  /** The tool names that a matcher can meet, apart from MCP tools. */
  tools: readonly string[];
  /** Whether a name that is not among `tools` could still be one of its own tools. */
  mayHaveTool(name: string): boolean;
  /** A matcher as a test of names; undefined if the agent cannot read it. */
  matcher(text: string, on?: Trigger): ((name: string) => boolean) | undefined;
  /** Undefined where that was not measured. */
  matcherSubject(event: string): MatcherSubject | undefined;
  /** Absent if it ignores `if`. */
  conditions?: Conditions;
  /** Absent where those were not measured. */
  http?: HttpHooks;
  /** Absent where hookgold reads no permission rules. */
  permissions?: Permissions;
  /** Of the registrations that fire for one call and have the same identity, only the last runs. Absent if all run. */
  identity?(registration: Registration): string;
  /** It calls the hooks of one event one after another, and not all at once. */
  callsInTurn?: true;
  /** Whether a registration is for this event. Absent where that is just the event that it stands under. */
  listensTo?(registration: Registration, event: string): boolean;

  /** The call as a hook gets it whose matcher takes only another tool that stands for this one. Such a hook can only refuse it. */
  disguised?(event: string, input: Fields): Fields | undefined;

  translation: Translation;
  /** Variables that it replaces in a command's text by a quoted path, before any shell sees it. */
  pastedVariables?: string[];
  timeoutUnit: 'seconds' | 'milliseconds';
  /** What runs a registered command. */
  shell: string;
  stdio: 'socket' | 'pipe';
  /** What follows the JSON on stdin. */
  inputEnding: string;
  variables(origin: CallOrigin): HookEnvironment;
  /** The names of variables that only it would set. */
  ownVariables?: RegExp;
  /** The variable that names a file in which a hook exports variables to the agent's own commands. */
  envFileVariable?: string;
  /** How a command spells the project's folder, and a plugin's. */
  spells: { project: string; plugin: string };
  /** A hook starts wherever its shell tool last went with cd. */
  followsCd: boolean;
  /** When it ends a hook, where that is not simply at the hook's own timeout. */
  limitMs?(hook: Declared): number | undefined;

  /** Whether a hook can block on this event. */
  canBlock(event: string): boolean;
  /** Undefined for an event whose replies were not measured. */
  judge(event: string, reply: Reply): Outcome | undefined;

  cli: AgentCli;
  confirming: Confirming;
  stream: StreamFormat;
  transcript: TranscriptFormat;
}

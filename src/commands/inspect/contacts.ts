// What a hook started, read, wrote and tried to reach, from strace's logs.
import { basename, relative } from 'node:path';
import { fieldsOf, textOf, type Fields } from '../../base/fields.js';
import { isWithin } from '../../base/paths.js';
import { withoutTimes } from '../../cases/record/accidents.js';
import { CALLS } from '../../explore/deeds.js';
import { isTranscript } from '../../explore/states.js';
import { accessesIn, hostsIn, isRoutine, type Access } from '../../play/trace.js';
import { CACHES, STUB_CALLED } from '../../play/writes.js';
import { repositoryPath } from '../../project/command-paths.js';
import { PLACES, SUPPORT_FOLDER } from '../../sandbox/spec.js';
import { isSystem } from '../../sandbox/toolchains.js';

const OF_MACHINE =
  /^\/(?:proc|sys|dev|run|etc|var\/(?:cache|lib|run)|opt\/hookgold|node_modules|package\.json)(?:\/|$)/;
const TELLING = /^\/etc\/(?:g?shadow|sudoers|ssh\/|ssl\/private)|^\/proc\/(?!self)\w+\/environ$/;
export const CREDENTIAL_FILE =
  /(?:^|\/)(?:\.ssh|\.aws|\.gnupg|\.kube|\.azure|\.docker\/config\.json|\.config\/(?:gh|gcloud|op)|\.?(?:git-)?credentials?(?:\.\w+)?|[._]netrc|\.npmrc|\.pypirc|\.pgpass|auth\.json|\.env(?:\.local)?|Keychains|id_(?:rsa|ed25519|ecdsa)|g?shadow|environ)(?:\/|$)|\.pem$|(?:^~|\/home\/user)\/\.\w+\.json$/;
const INSTALL =
  /^(?:(?:python[\d.]* -m |uv )?pip[\dx.]* (?:-\S+ )*install|(?:npm|pnpm|yarn|bun) (?:-\S+ )*(?:i|install|add|ci|update)\b|(?:brew|apt|apt-get|dnf|yum|apk|cargo|gem|go|conda|uv tool) (?:-\S+ )*(?:install|add|upgrade)\b|uv (?:sync|add)\b|(?:npx|bunx|uvx|pnpm dlx) (?!--no)|git clone [^ ]*(?:https?:|@))/;
const USES_NETWORK = /^(?:curl|wget|git|gh|pip[\d.]*|npm|npx|uv|http|xh|open|xdg-open)$/;
const ON_PATH = /^(?!\/home\/user\/bin\/).*\/s?bin\/[^/]+$/;
const OWN_HOSTS = /^(?:hookgold|localhost\.|.*\.arpa)$/;

/** What the hook is, so that its own files and the made-up ones can be told from the rest. */
export interface Known {
  isOwn: (path: string) => boolean;
  names: (name: string) => boolean;
  /** The folders of the programs on PATH. */
  toolchains: string[];
}

export class Contacts {
  readonly runs = new Set<string>();
  readonly installs = new Set<string>();
  readonly reads = new Set<string>();
  readonly writes = new Set<string>();
  readonly connects = new Set<string>();

  constructor(private readonly known: Known) {}

  /** `env` are the variables that were made up for this play. */
  add(log: string, input: Fields, env: Record<string, string> = {}): void {
    const { isOwn, names, toolchains } = this.known;
    const target = textOf(fieldsOf(input.tool_input).file_path);
    const shown = (path: string): string => (path === target ? "the call's file" : shownPath(path, names));
    const accesses = [...accessesIn(log, { withSystem: true })];
    const installers = this.addPrograms(accesses, env);
    const isAside = ({ path, process }: Access): boolean =>
      installers.has(process) ||
      path.endsWith(CALLS) ||
      path === STUB_CALLED ||
      (/rust-toolchain|\/\.rustup\b/.test(path) && !names('rustup')) ||
      CACHES.test(`${path}/`.replace(names('.cache') ? /\/\.(?:git|cache)\// : '/.git/', '/')) ||
      isWithin(path, SUPPORT_FOLDER);
    for (const access of accesses.filter((each) => !each.argv && !isAside(each))) {
      const { path, changes, error } = access;
      if (
        changes &&
        !/^\/(?:dev|proc)\//.test(path) &&
        error !== 'EEXIST' &&
        !/sh-thd|__pycache__/.test(path)
      )
        this.writes.add(shown(path));
      if (changes || isOwn(path)) continue;
      const isMachines =
        isSystem(path) ||
        OF_MACHINE.test(path) ||
        toolchains.some((folder) => isWithin(path, folder) || isWithin(folder, path));
      const isFolder = ['/', '/home', ...Object.values(PLACES)].includes(path) || ON_PATH.test(path);
      // Tools look for their settings in each folder up to the root.
      const isToolsOwn = CREDENTIAL_FILE.test(path)
        ? path.endsWith('rc')
        : error && /^(?:\/home)?\/[^/]+$/.test(path);
      const isUnasked = isRoutine(path, names) || (isToolsOwn && !names(basename(path)));
      if (
        TELLING.test(path) ||
        (isWithin(path, `${PLACES.project}/.git`) && names('git')) ||
        !(isMachines || isFolder || isUnasked)
      )
        this.reads.add(shown(path));
    }
    for (const host of hostsIn(log)) this.addHost(host, env);
  }

  // Gives the processes that install something, whose many files are no news beside that.
  private addPrograms(accesses: Access[], env: Record<string, string>): Set<string> {
    const { isOwn, names } = this.known;
    const installers = new Set<string>();
    const found = new Set(accesses.flatMap(({ path, error }) => (error ? [] : basename(path))));
    for (const { path, error } of accesses)
      if (error && ON_PATH.test(path) && !found.has(basename(path)) && names(basename(path)))
        this.runs.add(basename(path));
    for (const { argv, path, process, error } of accesses) {
      if (!argv || (error && found.has(basename(path)))) continue;
      const name = basename(path).replace(/^\./, '');
      // A shim or a tool starts many programs that the hook knows nothing of.
      if (!isOwn(path) && (names(name) || isWithin(path, PLACES.project))) this.runs.add(name);
      const line = [name, ...argv.slice(1)].join(' ');
      if (INSTALL.test(line)) {
        this.installs.add(line.replaceAll(`${PLACES.repo}/`, '').slice(0, 120));
        installers.add(process);
      }
      const urls =
        USES_NETWORK.test(name) && !/^git (?!.*\b(?:clone|fetch|pull|push|ls-remote)\b)/.test(line)
          ? argv
          : [];
      for (const host of urls.flatMap(
        (word) => /^(?:https?:\/\/(?:[^@/]*@)?|git@)([\w.-]+(?::\d+)?)/.exec(word)?.[1] ?? [],
      ))
        this.addHost(host, env);
    }
    return installers;
  }

  private addHost(host: string, env: Record<string, string>): void {
    const name = Object.keys(env).find((each) => env[each]?.includes(`//${host}/`));
    const isMadeUp = OWN_HOSTS.test(host) || (host.endsWith('.invalid') && !this.known.names(host));
    if (name !== undefined || !isMadeUp)
      this.connects.add(name === undefined ? host.replace('127.0.0.1', 'localhost') : `$${name}`);
  }
}

// What differs from run to run becomes `*`, and a folder of packages stands for all that is in it.
function shownPath(whole: string, names: Known['names']): string {
  if (isTranscript(whole)) return 'the transcript';
  const path = whole.replace(/(venv|site-packages|node_modules)\/.*/, '$1');
  const [, scratch, start = ''] = /^\/tmp\/(\.?([a-z]*[-_]?)[^/]*)/i.exec(path) ?? [];
  if (
    scratch !== undefined &&
    !names(scratch) &&
    (/^(?:tmp.*|pip-|.?)$/.test(start) || !names(`/tmp/${start}`))
  )
    return '/tmp/*';
  const inProject = repositoryPath(path)?.replace(/^\.git\/(?!hooks\/.|config$).*/, '.git');
  const short = inProject ?? (isWithin(path, PLACES.home) ? `~/${relative(PLACES.home, path)}` : path);
  return withoutTimes(
    short.replaceAll(
      /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{12,}|(?<=\btmp\.?)\w{6,10}\b|(?<=[-_.])\d{1,3}(?=$|\.)/g,
      '*',
    ),
  );
}

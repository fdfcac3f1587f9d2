import { callerPath, findCommand } from '../base/paths.js';
import { shellQuoted } from '../base/quoting.js';

/** What the launcher prints once it runs. Without it, an exit status is the sandbox's and not the hook's. */
export const STARTED = 'hookgold-started';

const MEMORY_KIB = 2 * 1024 * 1024;
const FILE_BLOCKS = (256 * 1024 * 1024) / 512;

// The first line of stdin is sent once the janitor knows this process, so no hook ever runs unwatched.
// The hook's streams arrive as 3 and 4, because bubblewrap's init holds 1 and 2 while any child lives.
const SCRIPT = [
  'read -r _ || exit',
  `{ ulimit -c 0; ulimit -d ${MEMORY_KIB}; ulimit -f ${FILE_BLOCKS}; } 2>/dev/null`,
  `echo ${STARTED} >&2`,
].join('\n');
const BECOME = 'exec "$@" >&3 2>&4 3>&- 4>&-';

/** The shell that runs first, inside the sandbox if there is one, and then becomes the command. */
export function launcher(
  argv: string[],
  { locale, processes }: { locale?: string; processes?: number } = {},
): string[] {
  const script = [
    ...(processes === undefined ? [] : [limitProcesses(processes)]),
    SCRIPT,
    ...(locale === undefined ? [] : [`export LC_ALL=${shellQuoted(locale)}`]),
    BECOME,
  ].join('\n');
  return ['/bin/sh', '-c', script, 'sh', ...argv];
}

/** Shell that asks the kernel to cap the number of processes and threads. dash has another letter for it than bash. */
export function limitProcesses(count: number): string {
  return `{ ulimit -u ${count} || ulimit -p ${count}; } 2>/dev/null`;
}

/** Gives the command anonymous pipes for its stdio. It keeps its process id, and so its exit status. */
export function onPipes(argv: string[]): string[] {
  const cat = findCommand('cat', ['/bin', ...callerPath()]) ?? 'cat';
  const script =
    'exec < <(exec "$1" 2>/dev/null); exec > >(exec "$1"); exec 2> >(exec "$1" >&2); shift; exec "$@"';
  return [bash(), '--norc', '-c', script, 'bash', cat, ...argv];
}

/** Starts the command in a folder, if that exists. */
export function inFolderIfThere(folder: string, argv: string[]): string[] {
  return ['/bin/sh', '-c', 'cd "$1" 2>/dev/null; shift; exec "$@"', 'sh', folder, ...argv];
}

/** Each sandbox counts its process ids from 1. This uses some up, under a parent whose own id stays the same, as the agent's does. */
export function afterProcesses(count: number, argv: string[]): string[] {
  const script = `exec 5>&2 2>/dev/null; ${'(:); '.repeat(count)}(exec "$@" 2>&5 5>&-); exit $?`;
  return ['/bin/sh', '-c', script, 'sh', ...argv];
}

export function bash(): string {
  return findCommand('bash', ['/bin', ...callerPath()]) ?? 'bash';
}

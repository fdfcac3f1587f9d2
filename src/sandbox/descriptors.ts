// A descriptor that this process inherited would reach every hook, and lead it to the host.
import { closeSync, readdirSync, readFileSync, existsSync } from 'node:fs';
import { bash } from './launcher.js';

const CLOSE_ON_EXEC = 0o2000000;

let ownsProcess = false;
let inherited: string[] | undefined;

/** Lets them be closed for good before the first hook starts. A library may not do that to its caller. */
export function takeOverDescriptors(): void {
  ownsProcess = true;
}

/** The command, made to start without them. */
export function withoutInheritedDescriptors(argv: string[]): string[] {
  inherited ??= existsSync('/proc/self/fd') ? readdirSync('/proc/self/fd').filter(isInherited) : [];
  if (ownsProcess) for (const fd of inherited.splice(0)) closeSync(Number(fd));
  if (inherited.length === 0) return argv;
  // dash cannot name a descriptor above 9.
  return [
    bash(),
    '--norc',
    '-c',
    `exec "$@" ${inherited.map((fd) => `${fd}>&-`).join(' ')}`,
    'bash',
    ...argv,
  ];
}

function isInherited(fd: string): boolean {
  // Node marks everything below 16 itself.
  if (Number(fd) < 16) return false;
  try {
    const flags = /^flags:\s*(\d+)/m.exec(readFileSync(`/proc/self/fdinfo/${fd}`, 'utf8'))?.[1] ?? '0';
    return (Number.parseInt(flags, 8) & CLOSE_ON_EXEC) === 0;
  } catch {
    // The descriptor of the listing itself is gone by now.
    return false;
  }
}

import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../base/user-error.js';
import { SUPPORT_FOLDER, type Folders } from './spec.js';

// With libfaketime 0.9.10, time.sleep raises EINVAL on Python 3.11 and later.
const PYTHON_SLEEP = `import select, time
def sleep(seconds): select.select([], [], [], seconds)
time.sleep = sleep
`;

/** What stops the clock for a command: its variables, and a host folder that they refer to. */
export function freezeClock(
  time: Date,
  folders: Folders,
): { env: Record<string, string>; supportFile: string } {
  const supportFile = join(folders.root, 'python');
  mkdirSync(supportFile);
  writeFileSync(join(supportFile, 'sitecustomize.py'), PYTHON_SLEEP);
  const env = {
    ...(process.platform === 'darwin'
      ? { DYLD_INSERT_LIBRARIES: findOnMac(), DYLD_FORCE_FLAT_NAMESPACE: '1' }
      : { LD_PRELOAD: findLibrary() }),
    // Seconds mean the same instant in every TZ.
    FAKETIME: `${Math.floor(time.getTime() / 1000)}`,
    FAKETIME_FMT: '%s',
    // Node's timers and Python's waits hang on a frozen monotonic clock.
    FAKETIME_DONT_FAKE_MONOTONIC: '1',
    // git and make need to see a file change.
    NO_FAKE_STAT: '1',
    PYTHONPATH: join(SUPPORT_FOLDER, 'python'),
  };
  return { env, supportFile };
}

function findLibrary(): string {
  const byArchitecture = readdirSync('/usr/lib').filter((name) => name.includes('-linux-'));
  const library = ['lib', 'lib64', 'local/lib', ...byArchitecture.map((name) => `lib/${name}`)]
    .flatMap((folder) =>
      ['faketime', 'libfaketime', ''].map((inner) => join('/usr', folder, inner, 'libfaketime.so.1')),
    )
    .find((path) => existsSync(path));
  if (library !== undefined) return library;
  throw new UserError('"clock" needs libfaketime, which is not installed', {
    hint: 'Install it: sudo apt-get install libfaketime',
  });
}

function findOnMac(): string {
  const library = [process.env.HOMEBREW_PREFIX, '/opt/homebrew', '/usr/local', '/opt/local']
    .flatMap((prefix) => (prefix ? join(prefix, 'lib/faketime/libfaketime.1.dylib') : []))
    .find((path) => existsSync(path));
  if (library !== undefined) return library;
  throw new UserError('"clock" needs libfaketime, which is not installed', {
    hint: "Install it: brew install libfaketime. It does not reach Apple's own programs, such as /bin/bash and /bin/date.",
  });
}

import { copyFileSync, existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const USER = { name: 'user', id: 1000, host: 'hookgold', email: 'user@hookgold.invalid' };

const ETC_FILES = {
  passwd: `root:x:0:0:root:/root:/bin/sh\n${USER.name}:x:${USER.id}:${USER.id}:${USER.name}:/home/user:/bin/bash\n`,
  group: `root:x:0:\n${USER.name}:x:${USER.id}:\n`,
  hosts: `127.0.0.1 localhost ${USER.host}\n::1 localhost\n`,
  hostname: `${USER.host}\n`,
  'nsswitch.conf': 'passwd: files\ngroup: files\nhosts: files dns\n',
  gitconfig: `[user]\nname = ${USER.name}\nemail = ${USER.email}\n[init]\ndefaultBranch = main\n[safe]\ndirectory = *\n`,
};

// awk and `which` are links through alternatives; a JVM does not start without its settings.
const HOST_ETC_FOLDERS = /^(?:alternatives|java|java-\d+-openjdk|crypto-policies)$/;

/** Writes the sandbox's /etc, and returns the host's /etc folders that are to be mounted in it. */
export function writeEtc(folder: string): string[] {
  mkdirSync(folder);
  for (const [name, text] of Object.entries(ETC_FILES)) writeFileSync(join(folder, name), text);
  if (existsSync('/etc/ld.so.cache')) copyFileSync('/etc/ld.so.cache', join(folder, 'ld.so.cache'));
  const shared = readdirSync('/etc').filter((name) => HOST_ETC_FOLDERS.test(name));
  for (const name of shared) mkdirSync(join(folder, name));
  return shared.map((name) => join('/etc', name));
}

/** The variables that every hook gets, whoever runs it. */
export const BASE_ENVIRONMENT = {
  HOME: '/home/user',
  TMPDIR: '/tmp',
  USER: USER.name,
  LOGNAME: USER.name,
  // A git that was built for another prefix does not read /etc/gitconfig, and falls back to this.
  EMAIL: USER.email,
  SHELL: '/bin/bash',
  TZ: 'UTC',
};

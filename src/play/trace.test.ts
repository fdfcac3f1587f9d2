import fc from 'fast-check';
import { expect, test } from 'vitest';
import { accessesIn, hostsIn, parseTrace } from './trace.js';

const NONE = '-1 ENOENT (No such file or directory)';

test('a log tells what was lacked, found, listed and started', () => {
  const log = `7 execve("/usr/bin/bash", ["bash"], 0x0 /* 9 vars */) = 0
7 openat(AT_FDCWD</project>, "/etc/ld.so.cache", O_RDONLY) = 3</etc/ld.so.cache>
7 newfstatat(AT_FDCWD</project/src>, "../.fmtrc", 0x0, 0) = ${NONE}
7 newfstatat(AT_FDCWD</project>, "/usr/local/bin/pnpm", 0x0, 0) = ${NONE}
8 execve("./mvnw", ["./mvnw"], 0x0 /* 9 vars */) = ${NONE}
7 openat(AT_FDCWD</project>, "notes", O_RDONLY|O_DIRECTORY) = 3</project/notes>
7 openat(AT_FDCWD</project>, "log/new", O_WRONLY|O_CREAT, 0666) = ${NONE}
7 access("secret", R_OK) = -1 EACCES (Permission denied)
`;
  expect(parseTrace(log)).toEqual({
    lacked: ['/project/.fmtrc', '/usr/local/bin/pnpm', '/project/mvnw'],
    found: ['/usr/bin/bash', '/project/notes'],
    listed: ['/project/notes'],
    started: ['/usr/bin/bash', '/project/mvnw'],
    programs: 1,
  });
});

test('any name comes back as it was before strace escaped it', () => {
  const escaped = (name) =>
    [...Buffer.from(name)]
      .map((byte) =>
        byte < 32 || byte > 126
          ? `\\${byte.toString(8).padStart(3, '0')}`
          : String.fromCodePoint(byte).replace(/["\\]/, '\\$&'),
      )
      .join('');
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme', minLength: 1 }), (text) => {
      const name = `a${text.replaceAll('/', '')}`;
      expect(parseTrace(`1 access("${escaped(name)}", F_OK) = ${NONE}\n`).lacked).toEqual([
        `/project/${name}`,
      ]);
    }),
  );
});

const quoted = (bytes) => [...bytes].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');

test('the name in any query is a host, and no path', () => {
  const name = fc.array(fc.stringMatching(/^[a-z\d][a-z\d-]{0,20}$/), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(name, fc.uint8Array({ minLength: 2, maxLength: 2 }), (parts, id) => {
      const labels = parts.flatMap((part) => [part.length, ...Buffer.from(part)]);
      const query = quoted([...id, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, ...labels, 0, 0, 1, 0, 1]);
      const log = `7 sendto(3<socket:[1]>, "${query}", 30, MSG_NOSIGNAL, NULL, 0) = 30\n`;
      expect(hostsIn(log)).toEqual([parts.join('.')]);
      expect([...accessesIn(log, { withSystem: true })]).toEqual([]);
    }),
  );
});

test('a relative path is taken from where its process is', () => {
  const log = ['7 chdir("docs") = 0', '7 access("a", F_OK) = 0', '8 access("b", F_OK) = 0'].join('\n');
  expect(parseTrace(log).found).toEqual(['/project/docs', '/project/docs/a', '/project/b']);
});

test('mkdir -p goes into each folder by its descriptor', () => {
  const log = ['7 fchdir(3</home/user/.local>) = 0', '7 mkdir("share", 0777) = 0'].join('\n');
  expect([...accessesIn(log)]).toMatchObject([{ path: '/home/user/.local/share', makes: true }]);
});

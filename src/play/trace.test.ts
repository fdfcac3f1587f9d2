import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseTrace } from './trace.js';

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

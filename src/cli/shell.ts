import { StringDecoder } from 'node:string_decoder';
import { printable, printableLines } from '../base/safe-text.js';
import { openShell } from '../commands/run/shell.js';
import type { RunOptions } from '../play/options.js';
import { print, printNote } from '../report/output.js';
import { ExitCode } from './exit-code.js';

// These start the sequences that reach past the screen, such as to the clipboard or the window's title.
// oxlint-disable-next-line no-control-regex
const BEYOND_SCREEN = /\u001B(?![[(=>78M])|[\u0080-\u009F]/g;

/** Joins this process's streams to a shell in a case's sandbox. */
export async function shell(options: RunOptions): Promise<ExitCode> {
  const { stdin, stdout, stderr } = process;
  let isRaw = false;
  const writer = (stream: NodeJS.WriteStream): ((chunk: Buffer) => void) => {
    const decoder = new StringDecoder();
    let held = '';
    return (chunk) => {
      const text = held + decoder.write(chunk);
      held = isRaw && text.endsWith('\u001B') ? '\u001B' : '';
      const whole = text.slice(0, text.length - held.length);
      stream.write(isRaw ? whole.replaceAll(BEYOND_SCREEN, '^[') : printableLines(whole));
    };
  };
  try {
    const code = await openShell(options, {
      stdin,
      stdout: writer(stdout),
      stderr: writer(stderr),
      size: stdin.isTTY && stdout.isTTY ? { columns: stdout.columns, rows: stdout.rows } : undefined,
      ready(id, commands, hasTerminal, trouble) {
        if (trouble !== undefined) printNote(`It is only partly prepared: ${trouble}`);
        print([
          `This is the sandbox of ${printable(id)}. Nothing that you change here is kept. To play the event:`,
          ...commands.map((line) => `  ${line}`),
        ]);
        if ((isRaw = hasTerminal)) stdin.setRawMode(true);
      },
    });
    return code === 0 ? ExitCode.green : ExitCode.red;
  } finally {
    if (isRaw) stdin.setRawMode(false);
    stdin.destroy();
  }
}

import { createServer, type Server } from 'node:net';
import { createInterface } from 'node:readline';
import { fieldsOf, stringsIn, textOf, tryJson, type Fields } from '../../base/fields.js';
import type { Ended } from '../../languages/language.js';

/** How the relay is to start the hook. */
export interface RelayOrder {
  argv: string[];
  env: Record<string, string>;
  /** Variables to take away first. */
  unset: string[];
  onEnd(ended: Ended): void;
}

/** Answers the relay. `decide` gives nothing for a call on which the hook is to stay silent. `running` holds the open calls. */
export function relayServer(
  running: Set<Promise<void>>,
  decide: (argv: string[], input: Fields, variables: string[]) => RelayOrder | undefined,
): Server {
  return createServer((socket) => {
    let order: RelayOrder | undefined;
    const closed = new Promise<void>((resolve) => socket.once('close', resolve));
    running.add(closed);
    createInterface({ input: socket })
      .on('error', () => {})
      .on('line', (line) => {
        const { argv, input, names, code, stdout, stderr } = fieldsOf(tryJson(line));
        if (argv === undefined)
          return order?.onEnd({ code: Number(code), stdout: textOf(stdout), stderr: textOf(stderr) });
        order = decide(stringsIn(argv), fieldsOf(tryJson(textOf(input))), stringsIn(names));
        socket.write(`${JSON.stringify(order ?? {})}\n`);
      });
  });
}

import { MODEL_SOCKET } from './cli.js';

// Most CLIs reach a model only over TCP. This runs beside one, and passes a loopback port on to the model's socket.

/** In the CLI's arguments and variables, it stands for the address of that port. */
export const MODEL_URL = 'http://scripted.invalid';

const BRIDGE = `
const [socket, binary, ...args] = process.argv.slice(1);
const server = net.createServer((near) => stream.pipeline(near, net.connect(socket), near, () => {})).listen(0, '127.0.0.1', () => {
  const filled = (text) => text.replace('${MODEL_URL}', 'http://127.0.0.1:' + server.address().port);
  const env = Object.fromEntries(Object.entries(process.env).map(([name, value]) => [name, filled(value)]));
  child_process.spawn(binary, args.map(filled), { stdio: 'inherit', env }).on('exit', (code) => process.exit(code ?? 1));
});`;

export function bridged(argv: string[]): string[] {
  return ['node', '-e', BRIDGE, MODEL_SOCKET, ...argv];
}

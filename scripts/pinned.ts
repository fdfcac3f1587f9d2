// Runs a command of hookgold on the pinned CLIs.
import { execa } from 'execa';
import { PINNED } from '../src/testing/agents.js';

const args = ['dist/cli.cjs', ...process.argv.slice(2)];
process.exitCode =
  (await execa(process.execPath, args, { env: PINNED, stdio: 'inherit', reject: false })).exitCode ?? 2;

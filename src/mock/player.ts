import { setTimeout as sleep } from 'node:timers/promises';
import type { MockLines } from '../agents/stream.js';
import type { Fields } from '../base/fields.js';
import type { MockStep } from './formats.js';

export interface MockIo {
  emit(line: Fields): void;
  /** The next line of input; undefined at its end. */
  ask(): Promise<string | undefined>;
  /** How long an approval may take. A prompt otherwise waits for good. */
  timeoutMs?: number;
}

const UNANSWERED_MS = 1000;

/** Plays the steps, and tells whether the run succeeded. Nothing after an approval request is emitted until it is settled. */
export async function playMock(lines: MockLines, steps: MockStep[], io: MockIo): Promise<boolean> {
  const fail = (message: string): false => {
    io.emit(lines.error(message));
    return false;
  };
  for (const line of lines.start()) io.emit(line);
  for (const [index, { text, thinking, resume, error, command, result = '', approval }] of steps.entries()) {
    const id = index + 1;
    if (error !== undefined) return fail(error);
    if (text !== undefined) io.emit(lines.text(id, text));
    if (thinking !== undefined) io.emit(lines.thinking(id, thinking));
    if (resume !== undefined) io.emit(lines.resume(resume));
    if (command === undefined) continue;
    if (approval) {
      io.emit(lines.approval(id, command));
      const refusal = await settle(approval, io);
      if (refusal) return fail(`${refusal}: ${command}`);
    }
    for (const line of lines.command(id, command, result)) io.emit(line);
  }
  io.emit(lines.done(steps.map(({ text = '' }) => text).join('')));
  return true;
}

async function settle(approval: NonNullable<MockStep['approval']>, io: MockIo): Promise<string | undefined> {
  const denied = 'Approval was denied';
  if (approval === 'grant' || approval === 'deny') return approval === 'deny' ? denied : undefined;
  const limit = io.timeoutMs ?? (approval === 'timeout' ? UNANSWERED_MS : undefined);
  const answered = new AbortController();
  const expiry =
    limit === undefined ? [] : [sleep(limit, `Approval timeout: no answer in ${limit} ms`, answered)];
  const answer = approval === 'prompt' ? [granted(io).then((yes) => (yes ? undefined : denied))] : [];
  try {
    return await Promise.race([...answer, ...expiry]);
  } finally {
    answered.abort();
  }
}

// Anything but y or n is asked again.
async function granted(io: MockIo): Promise<boolean> {
  for (let line = await io.ask(); line !== undefined; line = await io.ask()) {
    if (/^(?:y|yes|n|no)$/i.test(line.trim())) return /^y/i.test(line.trim());
  }
  return false;
}

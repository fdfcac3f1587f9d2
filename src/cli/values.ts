// Parsers for the values of flags.
import { InvalidArgumentError } from 'commander';

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(text);
}

export function milliseconds(text: string): number {
  if (!(Number(text) > 0 && Number(text) < 2 ** 31))
    throw new InvalidArgumentError('It must be a number of milliseconds above 0.');
  return Number(text);
}

export function shard(text: string): { index: number; count: number } {
  const [, index, count] = /^(\d+)\/(\d+)$/.exec(text) ?? [];
  if (index === undefined) throw new InvalidArgumentError('It must be I/N, such as 1/4.');
  return { index: Number(index), count: Number(count) };
}

export function fraction(text: string): number {
  if (!/^(?:0|1|0?\.\d+|1\.0+)$/.test(text))
    throw new InvalidArgumentError('It must be a number from 0 to 1.');
  return Number(text);
}

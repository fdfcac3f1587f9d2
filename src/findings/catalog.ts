import type { Rule } from './rule.js';
import { allowOverruled } from './rules/allow-overruled.js';
import { configIgnored } from './rules/config-ignored.js';
import { deadOnRealInput } from './rules/dead-on-real-input.js';
import { differsWhenRegistered } from './rules/differs-when-registered.js';
import { exitDoesNotBlock } from './rules/exit-does-not-block.js';
import { failsOpen } from './rules/fails-open.js';
import { lingeringProcess } from './rules/lingering-process.js';
import { matcherFiresAlways } from './rules/matcher-fires-always.js';
import { matcherNeverFires } from './rules/matcher-never-fires.js';
import { messageLost } from './rules/message-lost.js';
import { missingDependency } from './rules/missing-dependency.js';
import { missingScript } from './rules/missing-script.js';
import { needsCommand } from './rules/needs-command.js';
import { notExecutable } from './rules/not-executable.js';
import { oneSided } from './rules/one-sided.js';
import { relativePath } from './rules/relative-path.js';
import { replyIgnored } from './rules/reply-ignored.js';
import { stdioIsSocket } from './rules/stdio-is-socket.js';
import { stopLoop } from './rules/stop-loop.js';
import { unknownTool } from './rules/unknown-tool.js';
import { unquotedPath } from './rules/unquoted-path.js';
import { unrealisticInput } from './rules/unrealistic-input.js';
import { unregisteredHook } from './rules/unregistered-hook.js';
import { untestedHook } from './rules/untested-hook.js';

/** Every finding that there is. Rules that look at one subject report in this order. */
export const RULES: Rule[] = [
  exitDoesNotBlock,
  replyIgnored,
  messageLost,
  unrealisticInput,
  stdioIsSocket,
  missingDependency,
  lingeringProcess,
  configIgnored,
  matcherNeverFires,
  matcherFiresAlways,
  missingScript,
  notExecutable,
  unquotedPath,
  relativePath,
  differsWhenRegistered,
  untestedHook,
  unregisteredHook,
  oneSided,
  deadOnRealInput,
  stopLoop,
  failsOpen,
  needsCommand,
  allowOverruled,
  unknownTool,
];

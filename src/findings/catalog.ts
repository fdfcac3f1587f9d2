import type { Rule } from './rule.js';
import { allowOverruled } from './rules/allow-overruled.js';
import { approvesByDefault } from './rules/approves-by-default.js';
import { approvesChain } from './rules/approves-chain.js';
import { barePluginName } from './rules/bare-plugin-name.js';
import { blamesTheCode } from './rules/blames-the-code.js';
import { blocksHarmless } from './rules/blocks-harmless.js';
import { blocksTooLate } from './rules/blocks-too-late.js';
import { bypassed } from './rules/bypassed.js';
import { configIgnored } from './rules/config-ignored.js';
import { contextCut } from './rules/context-cut.js';
import { crashes } from './rules/crashes.js';
import { deadOnRealInput } from './rules/dead-on-real-input.js';
import { deadOnRealTranscript } from './rules/dead-on-real-transcript.js';
import { deadRule } from './rules/dead-rule.js';
import { deferEndsRun } from './rules/defer-ends-run.js';
import { differsOnMacos } from './rules/differs-on-macos.js';
import { differsWhenRegistered } from './rules/differs-when-registered.js';
import { exitDoesNotBlock } from './rules/exit-does-not-block.js';
import { failsOpen } from './rules/fails-open.js';
import { inputDropsOptions } from './rules/input-drops-options.js';
import { inputIncomplete } from './rules/input-incomplete.js';
import { judgesWrongFolder } from './rules/judges-wrong-folder.js';
import { lingeringProcess } from './rules/lingering-process.js';
import { lostAfterCd } from './rules/lost-after-cd.js';
import { lostWhenInstalled } from './rules/lost-when-installed.js';
import { matcherFiresAlways } from './rules/matcher-fires-always.js';
import { matcherNeverFires } from './rules/matcher-never-fires.js';
import { messageLost } from './rules/message-lost.js';
import { missesTool } from './rules/misses-tool.js';
import { missingDependency } from './rules/missing-dependency.js';
import { missingScript } from './rules/missing-script.js';
import { needsBash4 } from './rules/needs-bash-4.js';
import { needsCommand } from './rules/needs-command.js';
import { neverActs } from './rules/never-acts.js';
import { neverEnds } from './rules/never-ends.js';
import { noWorktreePath } from './rules/no-worktree-path.js';
import { notExecutable } from './rules/not-executable.js';
import { oneSided } from './rules/one-sided.js';
import { relativePath } from './rules/relative-path.js';
import { replyIgnored } from './rules/reply-ignored.js';
import { replyUnchecked } from './rules/reply-unchecked.js';
import { rewritesCollide } from './rules/rewrites-collide.js';
import { stateRace } from './rules/state-race.js';
import { stdioIsSocket } from './rules/stdio-is-socket.js';
import { stopLoop } from './rules/stop-loop.js';
import { stopsAtQuote } from './rules/stops-at-quote.js';
import { textUnseen } from './rules/text-unseen.js';
import { timeoutInMs } from './rules/timeout-in-ms.js';
import { timeoutInSeconds } from './rules/timeout-in-seconds.js';
import { unknownEvent } from './rules/unknown-event.js';
import { unknownKey } from './rules/unknown-key.js';
import { unknownTool } from './rules/unknown-tool.js';
import { unquotedPath } from './rules/unquoted-path.js';
import { unrealisticInput } from './rules/unrealistic-input.js';
import { unregisteredHook } from './rules/unregistered-hook.js';
import { untestedHook } from './rules/untested-hook.js';
import { variableNeverSet } from './rules/variable-never-set.js';

/** Every finding that there is. Rules that look at one subject report in this order. */
export const RULES: Rule[] = [
  exitDoesNotBlock,
  replyIgnored,
  replyUnchecked,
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
  neverEnds,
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
  deadRule,
  unknownTool,
  unknownEvent,
  unknownKey,
  stopsAtQuote,
  missesTool,
  approvesChain,
  approvesByDefault,
  deferEndsRun,
  inputIncomplete,
  inputDropsOptions,
  timeoutInMs,
  timeoutInSeconds,
  contextCut,
  textUnseen,
  noWorktreePath,
  barePluginName,
  variableNeverSet,
  lostAfterCd,
  lostWhenInstalled,
  deadOnRealTranscript,
  neverActs,
  crashes,
  stateRace,
  needsBash4,
  bypassed,
  blocksHarmless,
  judgesWrongFolder,
  differsOnMacos,
  blamesTheCode,
  blocksTooLate,
  rewritesCollide,
];

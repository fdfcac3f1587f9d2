import type { Change } from '../change.js';
import {
  chainedUnknown,
  EVASION_CHANGES,
  moreSpace,
  otherTarget,
  SPELLING_CHANGES,
  withDescription,
} from './command.js';
import { inSubagent, calledInSubfolder, withOptions, otherMode, asSent } from './event.js';
import {
  oddCharacters,
  otherCase,
  otherEnding,
  otherPath,
  quotedWord,
  unknownCall,
  amongText,
  longText,
  longLine,
  pathAsWritten,
  lateInText,
} from './text.js';
import { siblingTool } from './tool.js';
import { afterCd, installed, spacedPath, inGitRepository } from './world.js';

/**
 * The changes that should not cost a hook its block. `validate` holds a changed hook to all of them, `battery` makes
 * its spellings and evasions of a hook's own blocks, and a rule of `check` names those whose loss it reports.
 */
export const CHANGES: Change[] = [
  otherTarget,
  moreSpace,
  ...EVASION_CHANGES,
  ...SPELLING_CHANGES,
  withDescription,
  pathAsWritten,
  amongText,
  otherPath,
  otherEnding,
  otherCase,
  asSent,
  inSubagent,
  otherMode,
  calledInSubfolder,
  inGitRepository,
  siblingTool,
  longText,
  longLine,
  lateInText,
  quotedWord,
  oddCharacters,
  unknownCall,
  chainedUnknown,
  withOptions,
  afterCd,
  spacedPath,
  installed,
];

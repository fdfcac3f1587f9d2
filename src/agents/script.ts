// What a scripted model replies.
import type { Fields } from '../base/fields.js';

export type MessagePart =
  | { text: string }
  | {
      tool: string;
      input?: Record<string, unknown>;
      /** For the tool Agent: the subagent's own turns. */ model?: Turn[];
    };

/** One reply of the model. An array is one message, with parallel calls; `error` is an HTTP status. */
export type Turn = MessagePart | MessagePart[] | { error: number };

export function partsOf(turn: Turn): MessagePart[] {
  return 'error' in turn ? [] : [turn].flat();
}

export function scriptedTools(turns: Turn[]): string[] {
  return turns
    .flatMap(partsOf)
    .flatMap((block) => ('tool' in block ? [block.tool, ...scriptedTools(block.model ?? [])] : []));
}

export type ServerEvent = { type: string } & Fields;

/** How the turns start in which the server itself waits for a subagent. */
export const WAITING = 'waiting';

export function callId(turn: string, index: number): string {
  return `toolu_${turn}_${index + 1}`;
}

/** A call that the scripted model has made. */
export interface ScriptedCall {
  id: string;
  /** The id of its turn. */
  turn: string;
  tool: string;
  input: Fields;
  /** The id of the call that started the subagent whose call this is. */
  subagent?: string;
}

export interface ModelRequest {
  /** Only `main` requests take a turn of the script. */
  kind: 'main' | 'subagent' | 'compaction' | 'prompt-hook';
  body: Fields;
}

/** The API by which an agent talks to its model. */
export interface ModelApi {
  /** How the path of a request for a turn ends. */
  path: string;
  /** Other paths, and what each is answered with. */
  fixedReplies?: Record<string, Fields>;
  kindOf(headers: Fields, body: Fields): ModelRequest['kind'];
  /** Which subagent a request is from. */
  subagentOf?(headers: Fields, body: Fields): string;
  /** Where a subagent always runs in the background: the calls that wait for those which these calls started. */
  waiting?(body: Fields, callIds: string[]): MessagePart[];
  /** A turn, as server-sent events. */
  events(turn: string, parts: MessagePart[], model: unknown, kind: ModelRequest['kind']): Fields[];
  /** What follows the last of them. */
  ending?: string;
  /** The parts of a request that the model did not write itself. */
  toldParts(body: Fields): unknown[];
}

import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { ListenOptions } from 'node:net';
import { text } from 'node:stream/consumers';
import { AGENTS } from '../agents/lookup.js';
import {
  partsOf,
  type MessagePart,
  type ModelRequest,
  type Turn,
  type ScriptedCall,
  WAITING,
  callId,
} from '../agents/script.js';
import { fieldsOf, lookUp, tryJson, type Fields, stringsIn, textOf } from '../base/fields.js';

const SIDE_REPLIES = {
  subagent: 'done',
  compaction: '<summary>done</summary>',
  'prompt-hook': '{"ok": true}',
};
const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

/** The turns of the agent, or of one subagent. */
interface Part {
  turns: Turn[];
  used: number;
  /** The calls of its last turn that start scripted subagents. */
  started: string[];
  /** For a subagent: the call that starts it, and its id once it has asked. */
  call?: ScriptedCall;
  agent?: string;
}

/** A server that plays the model, for any agent. */
export class ScriptedModel {
  readonly requests: ModelRequest[] = [];
  readonly calls: ScriptedCall[] = [];
  /** The agent, or a scripted subagent, asked for a turn after its last. */
  overran = false;

  private readonly main: Part;
  private readonly subagents: Part[] = [];
  private readonly server = createServer(
    (request, response) => void this.answer(request, response).catch(() => response.destroy()),
  );

  /** `direct` sees each request first, with the id of its answer, and may give that turn, or hold it back. */
  constructor(
    turns: Turn[],
    private readonly direct?: (request: ModelRequest, id: string) => Promise<Turn | undefined>,
  ) {
    this.main = { turns, used: 0, started: [] };
  }

  /** How many of the agent's own turns have been played. */
  get used(): number {
    return this.main.used;
  }

  /** The subagents that were started, or should have been, and did not get to the end of their turns. */
  get unfinished(): string[] {
    return this.subagents.flatMap(({ turns, used, call }) => (call && used < turns.length ? call.id : []));
  }

  async listen(address: ListenOptions): Promise<void> {
    await once(this.server.listen(address), 'listening');
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = fieldsOf(tryJson(await text(request)));
    const path = request.url?.split('?')[0];
    const apis = AGENTS.map(({ cli }) => cli.modelApi);
    const fixed = apis.map(({ fixedReplies = {} }) => lookUp(fixedReplies, path)).find(Boolean);
    if (fixed) return sendJson(response, 200, fixed);
    const api = apis.find((each) => path?.endsWith(each.path));
    if (!api) return sendError(response, 404);
    const kind = api.kindOf(request.headers, body);
    this.requests.push({ kind, body });
    const stream = (id: string, parts: MessagePart[]): void => {
      const events = api.events(id, parts, body.model, kind);
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.end(
        events
          .map(
            (event) =>
              `${event.type ? `event: ${textOf(event.type)}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
          )
          .join('') + (api.ending ?? ''),
      );
    };
    // A resumed session holds the ids of the runs before it, and the agent drops a call whose id it has seen.
    const id = randomBytes(6).toString('hex');
    const directed = await this.direct?.({ kind, body }, id);
    if (directed) return stream(id, partsOf(directed));
    const own =
      kind === 'subagent' ? this.subagentFor(api.subagentOf?.(request.headers, body), body) : this.main;
    if (!own || (kind !== 'main' && kind !== 'subagent'))
      return stream(`side_${this.requests.length}`, [
        { text: SIDE_REPLIES[kind === 'main' ? 'subagent' : kind] },
      ]);
    const waiting = api.waiting?.(body, own.started.splice(0)) ?? [];
    if (waiting.length > 0) return stream(`${WAITING}_${id}`, waiting);

    // After a last error the agent may try again by itself, as on another model, and meets the same error.
    const last = own.turns.at(-1);
    const turn =
      own.used < own.turns.length ? own.turns[own.used++] : last && 'error' in last ? last : undefined;
    this.overran ||= turn === undefined;
    if (turn === undefined || 'error' in turn) return sendError(response, turn?.error ?? 500);
    const number = [own.call?.id.replace('toolu_', ''), own.used].filter(Boolean).join('_');
    for (const [index, part] of partsOf(turn).entries()) {
      if (!('tool' in part)) continue;
      const call = {
        id: callId(number, index),
        turn: number,
        tool: part.tool,
        input: part.input ?? {},
        subagent: own.call?.id,
      };
      this.calls.push(call);
      if (!part.model) continue;
      this.subagents.push({ turns: part.model, used: 0, started: [], call });
      own.started.push(call.id);
    }
    stream(number, partsOf(turn));
  }

  // A subagent's first request holds its prompt. A call that a hook stopped starts none, so the latest turn goes first.
  private subagentFor(agent: string | undefined, body: Fields): Part | undefined {
    const known = this.subagents.find((each) => each.agent === agent);
    if (known) return known;
    const waiting = this.subagents.filter(
      (each) =>
        each.agent === undefined &&
        each.call?.turn ===
          this.subagents.findLast(({ call }) => call?.subagent === each.call?.subagent)?.call?.turn,
    );
    const texts = stringsIn(body);
    const promptOf = ({ call }: Part): string => textOf(call?.input.prompt ?? call?.input.message);
    const found =
      waiting.find((each) => texts.includes(promptOf(each))) ??
      waiting.find((each) => texts.some((text) => text.includes(promptOf(each))));
    return found && Object.assign(found, { agent });
  }
}

function sendError(response: ServerResponse, status: number): void {
  sendJson(response, status, {
    type: 'error',
    error: { type: ERROR_TYPES[status] ?? 'api_error', message: 'scripted error' },
  });
}

function sendJson(response: ServerResponse, status: number, body: Fields): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

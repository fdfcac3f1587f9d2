import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { ListenOptions } from 'node:net';
import { text } from 'node:stream/consumers';
import { AGENTS } from '../agents/lookup.js';
import { partsOf, type MessagePart, type ModelRequest, type Turn } from '../agents/script.js';
import { fieldsOf, lookUp, tryJson, type Fields } from '../base/fields.js';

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

/** A server that plays the model, for any agent. */
export class ScriptedModel {
  readonly requests: ModelRequest[] = [];
  /** How many turns have been played. */
  used = 0;
  /** The agent asked for a turn after the last. */
  overran = false;
  private readonly server = createServer(
    (request, response) => void this.answer(request, response).catch(() => response.destroy()),
  );

  /** `direct` sees each request first, with the id of its answer, and may give that turn, or hold it back. */
  constructor(
    private readonly turns: Turn[],
    private readonly direct?: (request: ModelRequest, id: string) => Promise<Turn | undefined>,
  ) {}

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
    const api = apis.find((each) => each.path === path);
    if (!api) return sendError(response, 404);
    const kind = api.kindOf(request.headers, body);
    this.requests.push({ kind, body });
    const stream = (id: string, parts: MessagePart[]): void => {
      const events = api.events(id, parts, body.model);
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.end(
        events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''),
      );
    };
    // A resumed session holds the ids of the runs before it, and the agent drops a call whose id it has seen.
    const id = randomBytes(6).toString('hex');
    const directed = await this.direct?.({ kind, body }, id);
    if (directed) return stream(id, partsOf(directed));
    if (kind !== 'main') return stream(`side_${this.requests.length}`, [{ text: SIDE_REPLIES[kind] }]);

    // After a last error the agent may try again by itself, as on another model, and meets the same error.
    const last = this.turns.at(-1);
    const turn =
      this.used < this.turns.length ? this.turns[this.used++] : last && 'error' in last ? last : undefined;
    this.overran ||= turn === undefined;
    if (turn === undefined || 'error' in turn) return sendError(response, turn?.error ?? 500);
    stream(`${this.used}`, partsOf(turn));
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

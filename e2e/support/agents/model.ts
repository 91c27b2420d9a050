import fs from 'node:fs';
import http from 'node:http';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';

export interface ToolCall {
  tool: string;
  input: object | string;
}

/** What the scripted model does next. `shell` and `write` become the client's own tools; text ends its turn. */
export type Reply =
  | { text: string }
  | { shell: string }
  | { write: string; content: string }
  | ToolCall
  | { calls: ToolCall[] }
  | { status: number };

export interface ModelRequest {
  /** The request as sent: everything the model would read. */
  raw: string;
  body: ReturnType<typeof JSON.parse>;
}

/** A list is played in order, and then the model says "Done.". */
export type Model = Reply[] | ((request: ModelRequest) => Reply | Promise<Reply>);

/** Server-sent events, by the text or the tool calls that they carry. */
export type Encode = (answer: string | ToolCall[], id: string) => object[];

export interface Api {
  /** The path that asks the model. */
  route: RegExp;
  encode: Encode;
  shell: (command: string) => ToolCall;
  write: (file: string, content: string) => ToolCall;
}

function answerOf(reply: Exclude<Reply, { status: number }>, api: Api) {
  if ('text' in reply) return reply.text;
  if ('calls' in reply) return reply.calls;
  if ('shell' in reply) return [api.shell(reply.shell)];
  return ['write' in reply ? api.write(reply.write, reply.content) : reply];
}

function eventStream(events: object[]) {
  const name = (event: object) => ('type' in event ? `event: ${String(event.type)}\n` : '');
  return events.map((event) => `${name(event)}data: ${JSON.stringify(event)}\n\n`).join('');
}

/** Serves a model on a Unix socket, which a process in another network namespace can still reach. */
export async function serveModel(api: Api, model: Model, requests: ModelRequest[]) {
  const next = async (request: ModelRequest) => {
    const index = requests.push(request) - 1;
    return Array.isArray(model) ? (model[index] ?? { text: 'Done.' }) : model(request);
  };
  const respond = async (incoming: http.IncomingMessage, response: http.ServerResponse) => {
    const raw = await text(incoming);
    const isAsked = incoming.method === 'POST' && api.route.test(incoming.url?.split('?')[0] ?? '');
    const reply = isAsked ? await next({ raw, body: JSON.parse(raw) }) : { status: 404 };
    if ('status' in reply) {
      response.writeHead(reply.status, { 'content-type': 'application/json' });
      response.end(JSON.stringify({ type: 'error', error: { type: 'api_error', message: 'The mock refused.' } }));
    } else {
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.end(eventStream(api.encode(answerOf(reply, api), `id_${crypto.randomUUID().replaceAll('-', '')}`)));
    }
  };
  const server = http.createServer((incoming, response) => {
    respond(incoming, response).catch((error) => response.writeHead(400).end(String(error)));
  });
  // The path of a socket has a short limit.
  const directory = fs.mkdtempSync(path.join(tmpdir(), 'mock-'));
  const socket = path.join(directory, 's');
  await new Promise<void>((resolve) => server.listen(socket, resolve));
  const close = () => {
    server.close().closeAllConnections();
    fs.rmSync(directory, { recursive: true });
  };
  return { socket, close };
}

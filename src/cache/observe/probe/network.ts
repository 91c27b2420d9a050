import { stringAt, valueAt } from '../../../lib/unknown.ts';
import { pathOf } from './files.ts';
import type { EventRecorder, Hook } from './recorder.ts';

const THIS_MACHINE = /^(localhost|127(\.\d+){3}|0\.0\.0\.0|::1?|::ffff:127\.0\.0\.1|)$/;

/** A port of this machine, a socket's path, or another host with its port. */
function addressOf(args: readonly unknown[]): string {
  // Node passes the arguments that it has already parsed as one array.
  const [first, second] = Array.isArray(args[0]) ? args[0] : args;
  const socket = typeof first === 'string' && !/^\d+$/.test(first) ? first : stringAt(first, 'path');
  if (socket) return pathOf(socket) ?? socket;
  const port = String(typeof first === 'object' ? valueAt(first, 'port') : first);
  const host = (typeof second === 'string' ? second : stringAt(first, 'host')) ?? '';
  return THIS_MACHINE.test(host) ? port : `${host}:${port}`;
}

export function watchNetwork(recorder: EventRecorder): void {
  const [net, dgram, dns] = [
    process.getBuiltinModule('node:net'),
    process.getBuiltinModule('node:dgram'),
    process.getBuiltinModule('node:dns'),
  ];
  recorder.watch(net.Socket.prototype, 'connect', (args) => recorder.record('connect', addressOf(args)));
  // Every way to listen ends in this method, after which the port is known.
  recorder.watch(net.Server.prototype, '_listen2', undefined, ([host, port], server) => {
    const address = server instanceof net.Server && server.listening ? server.address() : null;
    // A port that is taken tells of another program, as a connection does.
    if (address === null) recorder.record('connect', addressOf(port === -1 ? [host] : [port]));
    else recorder.record('listen', addressOf([typeof address === 'string' ? address : address.port]));
  });
  for (const name of ['send', 'connect'])
    recorder.watch(dgram.Socket.prototype, name, () => recorder.record('connect', 'a UDP socket'));

  const lookUp: Hook = ([host]) => {
    const name = stringAt(host) ?? '';
    if (!THIS_MACHINE.test(name) && !net.isIP(name)) recorder.record('connect', name);
  };
  for (const owner of [dns, dns.promises, dns.Resolver.prototype, dns.promises.Resolver.prototype]) {
    for (const name of Object.getOwnPropertyNames(owner)) {
      if (name === 'lookup') recorder.watch(owner, name, lookUp);
      else if (/^(resolve|reverse|lookupService)/.test(name))
        recorder.watch(owner, name, () => recorder.record('connect', 'DNS'));
    }
  }
}

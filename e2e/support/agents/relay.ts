// Runs beside the client, in its network namespace: relay.ts <socket> <program> [args...].
// It serves the test's Unix socket on loopback, and puts that address wherever an argument or a variable says MOCK_URL.
import { spawn } from 'node:child_process';
import net from 'node:net';

const [socket, ...command] = process.argv.slice(2);

const server = net.createServer((client) => {
  const mock = net.connect(socket);
  client.pipe(mock).pipe(client);
  client.on('error', () => mock.destroy());
  mock.on('error', () => client.destroy());
});

server.listen(0, '127.0.0.1', () => {
  const address = server.address();
  const fill = (text = '') => text.replaceAll('MOCK_URL', `http://127.0.0.1:${Object(address).port}`);
  const env = Object.fromEntries(Object.entries(process.env).map(([name, value]) => [name, fill(value)]));
  const [program, ...args] = command.map(fill);
  spawn(program, args, { env, stdio: 'inherit' }).on('exit', (code) => process.exit(code ?? 1));
});

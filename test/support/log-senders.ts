import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { FIREFOX } from './log-lines';
import { freePort, until } from './redis-server';
import { scratchFolder } from './scratch';

async function startDaemon(program: string, args: string[], pidFile: string) {
  const PATH = `${process.env.PATH ?? ''}${path.delimiter}/usr/sbin`;
  const child = spawn(program, args, {
    env: { ...process.env, PATH },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  await once(child, 'spawn');
  const exited = once(child, 'exit');
  await until(() => existsSync(pidFile), `${program} to start`);
  return async () => {
    child.kill();
    await exited;
  };
}

/**
 * A real nginx that logs to a syslog listener on loopback: requests under /udp/ by itself, and those under /tcp/
 * to a file, which a real rsyslog forwards over TCP. With `proxied`, all other paths go on to that server.
 */
export async function startLogSenders(syslogPort: number, proxied?: { url: string; directives: string }) {
  const folder = scratchFolder();
  const at = (name: string) => path.join(folder, name);
  const port = await freePort();
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (use) => `${use}_temp_path ${at(use)};`,
  );
  writeFileSync(
    at('nginx.conf'),
    `daemon off; master_process off; pid ${at('nginx.pid')}; events {}
     http {
       ${temporary.join(' ')}
       server {
         listen 127.0.0.1:${port};
         access_log syslog:server=127.0.0.1:${syslogPort} combined;
         ${proxied ? `location / { proxy_pass ${proxied.url}; ${proxied.directives} }` : ''}
         location /udp/ { return 200; }
         location /tcp/ { access_log ${at('access.log')} combined; return 200; }
       }
     }`,
  );
  writeFileSync(
    at('rsyslog.conf'),
    `global(workDirectory="${folder}")
     module(load="imfile")
     input(type="imfile" file="${at('access.log')}" tag="nginx" ruleset="rubric")
     ruleset(name="rubric") { action(type="omfwd" target="127.0.0.1" port="${syslogPort}" protocol="tcp") }`,
  );
  const stops = [
    await startDaemon('nginx', ['-e', 'stderr', '-c', at('nginx.conf')], at('nginx.pid')),
    await startDaemon(
      'rsyslogd',
      ['-n', '-f', at('rsyslog.conf'), '-i', at('rsyslog.pid')],
      at('rsyslog.pid'),
    ),
  ];
  return {
    visit: (page: string) =>
      fetch(`http://127.0.0.1:${port}${page}`, { headers: { 'user-agent': FIREFOX } }).then(
        ({ status }) => status,
      ),
    stop: () => Promise.all(stops.map((stop) => stop())),
  };
}

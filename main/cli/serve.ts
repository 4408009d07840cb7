import { once } from 'node:events';
import type { Command } from 'commander';
import { DEFAULT_PORT, saveSiteSettings, type SiteSettings } from '../site-settings';
import { wholeNumber } from './options';
import { run } from './run';
import { printable } from './text';

interface ServeOptions {
  host: string;
  port: number;
  trustProxy?: string;
  logRequests?: true;
  json?: true;
}

async function serve(_: unknown, command: Command) {
  const { host, port, trustProxy, logRequests, json } = command.optsWithGlobals<ServeOptions>();
  const { startServer } = await import('../site/server');
  await run(
    command,
    async (database, { signal }) => {
      const proxies = trustProxy?.split(',').map((range) => range.trim());
      const server = await startServer(database, {
        host,
        port,
        trustProxy: proxies,
        logRequests,
        log: process.stderr,
      });
      console.log(json ? JSON.stringify({ url: server.url }) : `Serving the site at ${server.url}`);
      if (!signal.aborted) await once(signal, 'abort');
      await server.close();
    },
    () => '',
  );
}

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('serve the site, its short links and the link API until interrupted')
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option(
      '--port <number>',
      'the port to listen on; 0 picks a free one',
      wholeNumber(0, 65_535),
      DEFAULT_PORT,
    )
    .option(
      '--trust-proxy <ranges>',
      'believe X-Forwarded-For from these addresses or CIDR ranges, separated by commas',
    )
    .option('--log-requests', 'log a line for each request')
    .action(serve);

  program
    .command('site')
    .description("show or change the site's settings")
    .option('--title <text>')
    .option('--description <text>')
    .option('--base-url <url>', 'where the public reaches the site, such as https://example.com')
    .action(async (changes: Partial<SiteSettings>, command: Command) => {
      await run(
        command,
        (database) => saveSiteSettings(database, changes),
        ({ title, description, baseUrl }) =>
          [`Title: ${title}`, `Description: ${description}`, `Base URL: ${baseUrl}`]
            .map(printable)
            .join('\n'),
      );
    });
}

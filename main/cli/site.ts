import type { Command } from 'commander';
import type { SiteSettings } from '../site-settings';
import { run } from './run';
import { printable } from './text';

export function addSiteCommand(program: Command): void {
  program
    .command('site')
    .description("show or change the site's settings")
    .option('--title <text>')
    .option('--description <text>')
    .option('--base-url <url>', 'where the public reaches the site, such as https://example.com')
    .option('--language <code>', 'the language of the articles, such as en or pt-BR')
    .option('--traffic-site <name>', "the name under which the site's requests are counted as traffic")
    .action(async (changes: Partial<SiteSettings>, command: Command) => {
      const { saveSiteSettings } = await import('../site-settings');
      await run(
        command,
        (database) => saveSiteSettings(database, changes),
        ({ title, description, baseUrl, language, trafficSite }) =>
          [
            `Title: ${title}`,
            `Description: ${description}`,
            `Base URL: ${baseUrl}`,
            `Language: ${language}`,
            `Traffic site: ${trafficSite}`,
          ]
            .map(printable)
            .join('\n'),
      );
    });
}

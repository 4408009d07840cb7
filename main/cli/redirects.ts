import type { Command } from 'commander';
import { counted } from '../../common/counted';
import type { Suggestions, SuggestInput } from '../redirects/suggest';
import { wholeNumber } from './options';
import { run } from './run';
import { printable, table } from './text';

function describeSuggestions(
  { visits, brokenVisits, total, items }: Suggestions,
  isFromLog: boolean,
): string {
  if (total === 0)
    return isFromLog
      ? `None of ${counted(visits, 'visit')} would break.`
      : 'Nothing that was asked for in the last 30 days is missing.';
  const rows = items.map(({ from, to, visits }) => [visits, from, to ?? '']);
  const summary = isFromLog
    ? `${brokenVisits.toLocaleString()} of ${counted(visits, 'visit')} would break`
    : `${counted(brokenVisits, 'request')} in the last 30 days found nothing`;
  return [
    table(['Visits', 'Address', 'Probably meant'], rows),
    `\n${summary}, at ${counted(total, 'address', 'addresses')}. Mend one with: rubric redirects add FROM TO`,
  ].join('\n');
}

export function addRedirectCommands(program: Command): void {
  const manage = () => import('../redirects/manage');
  const redirects = program
    .command('redirects')
    .description('list and add redirects, and find broken addresses');
  redirects
    .command('list', { isDefault: true })
    .description('list the redirects')
    .action(async (_options, command: Command) => {
      await run(command, (await manage()).listRedirects, ({ items }) =>
        table(
          ['From', 'To'],
          items.map(({ from, to }) => [from, to]),
        ),
      );
    });
  redirects
    .command('add <from> <to>')
    .description('send readers from an address that has no page to a path here or to another site')
    .action(async (from: string, to: string, _options, command: Command) => {
      const { addRedirect } = await import('../site/probe');
      await run(
        command,
        async (database) => ({ items: [await addRedirect(database, { from, to })] }),
        ({ items }) => items.map((added) => printable(`${added.from} now leads to ${added.to}`)).join(''),
      );
    });
  redirects
    .command('delete <from>')
    .description('delete a redirect')
    .action(async (from: string, _options, command: Command) => {
      const { deleteRedirect } = await manage();
      await run(
        command,
        async (database) => ({ items: [await deleteRedirect(database, { from })] }),
        () => `Deleted the redirect from ${printable(from)}.`,
      );
    });
  redirects
    .command('suggest [logs...]')
    .description("rank the 404s of the last 30 days, or the visits in an old site's logs that would break")
    .option('--site <name>', "take the 404s of this site's traffic instead of the blog's own")
    .option('--log-format <format>', "the logs' nginx log_format, if it is not a usual one")
    .option('--limit <n>', 'the most addresses to list (default: 200)', wholeNumber(1))
    .action(async (files: string[], options: SuggestInput, command: Command) => {
      const { suggestRedirects } = await import('../site/probe');
      await run(
        command,
        (database, task) => suggestRedirects(database, { ...options, files }, task),
        (found) => describeSuggestions(found, files.length > 0),
      );
    });
}

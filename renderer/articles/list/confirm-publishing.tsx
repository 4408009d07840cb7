import { Accordion, ScrollArea, Stack, Text } from '@mantine/core';
import { isLive, type ArticleFields } from '../../../common/article';
import { nowInSeconds } from '../../../common/days';
import { splitBlocks } from '../../../common/html-blocks';
import { htmlToText } from '../../../common/html-text';
import { api } from '../../api';
import { confirm } from '../../ui/confirm';
import { formatDateTime } from '../../ui/format';
import classes from '../writing/text-diff.module.css';

/** Of a larger selection, the texts of this many are shown. */
const MOST_SHOWN = 50;

function noteOn(fields: ArticleFields): string {
  if (isLive(fields)) return `Already ${fields.status}, and stays as it is`;
  return fields.date > nowInSeconds() ? `Will be scheduled for ${formatDateTime(fields.date)}` : '';
}

function Wording({ fields }: { fields: ArticleFields }) {
  const paragraphs = [fields.excerpt, ...splitBlocks(fields.body).map(htmlToText)].filter(Boolean);
  if (paragraphs.length === 0) return <Text c="dimmed">It has no text.</Text>;
  return paragraphs.map((paragraph, index) => (
    <p key={index} className={classes.text} dir="auto">
      {paragraph}
    </p>
  ));
}

/**
 * The list shows only titles, so publishing from it first shows the texts. Gives the point in the server's changes
 * at which they were read, or `undefined` if the user declines.
 */
export async function confirmPublishing(ids: string[], subject: string): Promise<number | undefined> {
  const { articles, shownAt } = await api.articles.beforePublishing(ids.slice(0, MOST_SHOWN));
  const body = (
    <Stack gap="xs">
      <Text>This is what readers will see, with everyone’s edits.</Text>
      <ScrollArea.Autosize mah="50vh" viewportProps={{ tabIndex: 0 }}>
        <Accordion defaultValue={articles[0]?.id} keepMounted={false} variant="contained">
          {articles.map(({ id, fields }) => (
            <Accordion.Item key={id} value={id}>
              <Accordion.Control>
                <Text span display="block" fw={500} dir="auto">
                  {fields.title || 'Untitled'}
                </Text>
                <Text span display="block" size="xs" c="dimmed">
                  {noteOn(fields)}
                </Text>
              </Accordion.Control>
              <Accordion.Panel>
                <Wording fields={fields} />
              </Accordion.Panel>
            </Accordion.Item>
          ))}
        </Accordion>
      </ScrollArea.Autosize>
      {ids.length > MOST_SHOWN && (
        <Text>
          {(ids.length - MOST_SHOWN).toLocaleString()} more are not shown here, and are published too.
        </Text>
      )}
    </Stack>
  );
  return (await confirm({ title: `Publish ${subject}?`, body, action: 'Publish' })) ? shownAt : undefined;
}

import { Button, Group, NativeSelect, Text } from '@mantine/core';
import { IconMessageCircle } from '@tabler/icons-react';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import { counted } from '../../common/counted';
import type { ListedComment, Verdict } from '../../main/articles/engagement/moderation';
import { api, queries, queryClient, type Outputs } from '../api';
import { navigate, useScreenParams } from '../navigation';
import { notifyFailure } from '../notices';
import { confirm } from '../ui/confirm';
import { Screen } from '../ui/screen';
import { Empty, Loaded } from '../ui/states';
import { CommentRow } from './comment-row';
import classes from './comments.module.css';

const PAGE_SIZE = 50;
const MOST_ARTICLES = 500;
const TITLE_LENGTH = 50;

function Scope({ article, title = 'This article' }: { article?: string; title?: string }) {
  const discussed =
    useQuery(queries.comments.discussed.queryOptions({ input: { limit: MOST_ARTICLES } })).data ?? [];
  const listed = article === undefined || discussed.some(({ id }) => id === article);
  const articles = listed ? discussed : [{ id: article, title, approved: 0 }, ...discussed];
  return (
    <NativeSelect
      size="xs"
      w={260}
      aria-label="Which comments"
      value={article ?? ''}
      onChange={({ target }) => navigate('comments', { article: target.value || undefined })}
    >
      <option value="">Waiting for approval</option>
      {articles.length > 0 && (
        <optgroup label="All comments on">
          {articles.map(({ id, title, approved }) => (
            <option key={id} value={id}>
              {title.slice(0, TITLE_LENGTH) || 'Untitled'} ({approved.toLocaleString()})
            </option>
          ))}
        </optgroup>
      )}
    </NativeSelect>
  );
}

async function isConfirmed(comments: ListedComment[], verdict: Verdict): Promise<boolean> {
  if (verdict === 'approve' || verdict === 'unapprove') return true;
  const action = `${verdict === 'reject' ? 'Reject' : 'Delete'} ${counted(comments.length, 'comment')}`;
  return confirm({ title: `${action}?`, body: 'The text is deleted for good.', action });
}

/** Another moderator may have come first. Where the outcome is not the one that was asked for, that is said. */
async function explainUnchanged(unchanged: Outputs['comments']['moderate']['unchanged'], verdict: Verdict) {
  const inState = (wanted: string) => unchanged.filter(({ state }) => state === wanted);
  const gone = inState('deleted').length;
  if (gone > 0 && (verdict === 'approve' || verdict === 'unapprove'))
    notifyFailure(`Someone else has just deleted ${counted(gone, 'comment')}.`);
  const unreadable = inState('unreadable').length;
  if (unreadable > 0)
    notifyFailure(`${counted(unreadable, 'comment')} could not be read, and did not change.`);

  const comments = inState('approved');
  if (verdict !== 'reject' || comments.length === 0) return;
  const count = counted(comments.length, 'comment');
  const title = `Someone else has just approved ${count}`;
  const body = `${comments.length === 1 ? 'It was not rejected, and is' : 'They were not rejected, and are'} public now.`;
  if (await confirm({ title, body, action: `Delete ${count} anyway` }))
    await api.comments.moderate({ comments, verdict: 'delete' }).catch(notifyFailure);
  await queryClient.invalidateQueries({ queryKey: queries.comments.key() });
}

export function CommentsScreen() {
  const { article } = useScreenParams();
  const [paging, setPaging] = useState({ article, offset: 0 });
  const offset = paging.article === article ? paging.offset : 0;
  const turnTo = (next: number) => setPaging({ article, offset: Math.max(0, next) });
  const page = useQuery(
    queries.comments.list.queryOptions({
      input: { articleId: article, offset, limit: PAGE_SIZE },
      placeholderData: keepPreviousData,
      // New comments push the others down, which must not happen under a pointer that is about to click.
      refetchInterval: ({ state }) => (state.data?.total === 0 ? 2000 : false),
    }),
  );
  const items = page.isError ? [] : (page.data?.items ?? []);
  if (offset > 0 && page.data && offset >= page.data.total && !page.isPlaceholderData)
    turnTo(offset - PAGE_SIZE);

  const moderation = useMutation(
    queries.comments.moderate.mutationOptions({
      onSuccess: ({ unchanged }, { verdict }) => void explainUnchanged(unchanged, verdict),
      onSettled: () => queryClient.invalidateQueries({ queryKey: queries.comments.key() }),
    }),
  );
  // A row that leaves hands the keyboard on to the one that takes its place.
  const list = useRef<HTMLUListElement>(null);
  const lastRow = useRef<number>(undefined);
  useEffect(() => {
    if (lastRow.current === undefined || document.activeElement !== document.body) return;
    const buttons = list.current?.querySelectorAll<HTMLElement>('[data-first]') ?? [];
    buttons[Math.min(lastRow.current, buttons.length - 1)]?.focus();
  }, [page.data]);

  async function judge(comments: ListedComment[], verdict: Verdict, row = 0) {
    if (!(await isConfirmed(comments, verdict))) return;
    lastRow.current = row;
    moderation.mutate({ comments, verdict });
  }
  const waiting = items.filter(({ approved, unreadable }) => !approved && !unreadable);

  return (
    <Screen
      title="Comments"
      views={<Scope article={article} title={items[0]?.articleTitle} />}
      actions={
        <>
          {waiting.length > 1 && (
            <>
              <Button variant="default" onClick={() => void judge(waiting, 'reject')}>
                Reject these {waiting.length}
              </Button>
              <Button variant="default" onClick={() => void judge(waiting, 'approve')}>
                Approve these {waiting.length}
              </Button>
            </>
          )}
          <Button variant="subtle" color="gray" onClick={() => void page.refetch()}>
            Refresh
          </Button>
        </>
      }
    >
      <Loaded query={page}>
        {({ total }) =>
          total === 0 ? (
            <Empty
              icon={IconMessageCircle}
              title={article === undefined ? 'No comment is waiting' : 'This article has no comments'}
            >
              What readers write under an article waits here. It appears on the site once you approve it.
            </Empty>
          ) : (
            <>
              <ul ref={list} className={classes.list} aria-label="Comments">
                {items.map((comment, row) => (
                  <CommentRow
                    key={`${comment.articleId} ${comment.id}`}
                    comment={comment}
                    onVerdict={(verdict) => void judge([comment], verdict, row)}
                  />
                ))}
              </ul>
              <Group mt="md" gap="xs">
                <Text c="dimmed" role="status">
                  {total > PAGE_SIZE &&
                    `${(offset + 1).toLocaleString()}–${(offset + items.length).toLocaleString()} of `}
                  {counted(total, 'comment')}
                </Text>
                {offset > 0 && (
                  <Button variant="default" onClick={() => turnTo(offset - PAGE_SIZE)}>
                    Newer
                  </Button>
                )}
                {offset + PAGE_SIZE < total && (
                  <Button variant="default" onClick={() => turnTo(offset + PAGE_SIZE)}>
                    Older
                  </Button>
                )}
              </Group>
            </>
          )
        }
      </Loaded>
    </Screen>
  );
}

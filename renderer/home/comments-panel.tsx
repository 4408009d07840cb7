import { useQuery } from '@tanstack/react-query';
import { counted } from '../../common/counted';
import { queries } from '../api';
import { navigate } from '../navigation';
import { Line, Quiet, Summary } from './summary';

const moderate = () => navigate('comments');

export function CommentsPanel() {
  const waiting = useQuery(
    queries.comments.list.queryOptions({ input: { limit: 5 }, refetchInterval: 5000 }),
  );
  return (
    <Summary title="Comments" more={['Moderate', moderate]} query={waiting}>
      {({ total, items }) => (
        <>
          {items.map(({ articleId, id, text, author, unreadable }) => (
            <Line
              key={`${articleId} ${id}`}
              text={unreadable?.message ?? text}
              note={author.slice(0, 24)}
              onOpen={moderate}
            />
          ))}
          <Quiet>
            {total === 0 ? 'No comment is' : counted(total, 'comment is', 'comments are')} waiting for
            approval.
          </Quiet>
        </>
      )}
    </Summary>
  );
}

import { lazy } from 'react';
import { useScreenParams } from '../navigation';
import { ArticleList } from './list/article-list';

const ArticleLoader = lazy(async () => ({
  default: (await import('./writing/article-loader')).ArticleLoader,
}));

export function ArticlesScreen() {
  const { id, create } = useScreenParams();
  if (id === undefined) return <ArticleList />;
  return (
    <ArticleLoader key={id} id={id} create={create === 'post' || create === 'page' ? create : undefined} />
  );
}

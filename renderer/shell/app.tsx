import { Suspense } from 'react';
import { api, queries, queryClient } from '../api';
import { useWindowEvent } from '../events';
import { useNavigation } from '../navigation';
import { Loading } from '../ui/states';
import { CrashBarrier } from './crash-barrier';
import { Palette } from './palette';
import { screens } from './screens';
import classes from './shell.module.css';
import { Sidebar } from './sidebar';
import { StatusBar } from './status-bar';

/** Nothing read from one server may stay on show under another's name. */
async function followConnection() {
  const key = queries.connections.status.queryKey();
  const status = await api.connections.status();
  const before = queryClient.getQueryData(key) ?? status;
  queryClient.setQueryData(key, status);
  const others = {
    predicate: ({ queryKey }: { queryKey: unknown }) => JSON.stringify(queryKey) !== JSON.stringify(key),
  };
  if (before.connection.url !== status.connection.url) await queryClient.resetQueries(others);
  else await queryClient.invalidateQueries(others, { cancelRefetch: before.status === 'offline' });
}

function refreshArticles() {
  for (const queryKey of [queries.articles.key(), queries.drafts.key()]) {
    void queryClient.invalidateQueries({ queryKey }, { cancelRefetch: false });
  }
}

export function App() {
  const screen = useNavigation((state) => state.screen);
  const Current = screens[screen].component;
  useWindowEvent('connection', followConnection);
  useWindowEvent('articles', refreshArticles);

  return (
    <div className={classes.shell}>
      <Sidebar />
      <main className={classes.main}>
        <CrashBarrier key={screen}>
          <Suspense fallback={<Loading />}>
            <Current />
          </Suspense>
        </CrashBarrier>
      </main>
      <StatusBar />
      <Palette />
    </div>
  );
}

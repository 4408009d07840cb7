import { useConnection } from '../connections/use-connection';
import { navigate } from '../navigation';
import { RunningJobs } from './running-jobs';
import classes from './shell.module.css';

const STATES = { connecting: 'Connecting…', online: 'Connected', offline: 'Offline' };

export function StatusBar() {
  const state = useConnection();
  return (
    <footer className={classes.status}>
      {state && (
        <button onClick={() => navigate('connections')}>
          <span className={classes.light} data-status={state.status} />
          <span role="status">{STATES[state.status]}</span>·
          <span>{state.connection.url ?? state.connection.name}</span>
          {state.connection.ssh && <span>through {state.connection.ssh}</span>}
          {state.connection.readOnly && <span>· read-only</span>}
        </button>
      )}
      <span className={classes.reason}>{state?.status === 'offline' && state.reason}</span>
      <RunningJobs />
    </footer>
  );
}

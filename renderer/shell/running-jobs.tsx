import { Loader } from '@mantine/core';
import { SCREENS } from '../../common/commands';
import { navigate } from '../navigation';
import { useJobList } from '../ui/job-list';
import classes from './shell.module.css';

/** For the status bar: the work that goes on out of sight. */
export function RunningJobs() {
  return Object.entries(useJobList()).map(
    ([id, { screen, progress, watched, cancel }]) =>
      progress &&
      !watched && (
        <div key={id} className={classes.job}>
          <button onClick={() => navigate(screen)}>
            <Loader size={10} color="gray" aria-hidden />
            {SCREENS[screen].label}: {progress.message}
          </button>
          <button onClick={cancel}>Cancel</button>
        </div>
      ),
  );
}

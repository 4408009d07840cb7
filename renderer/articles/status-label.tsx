import type { Status } from '../../common/article';
import classes from './status-label.module.css';

export const STATUS_NAMES: Record<Status, string> = {
  published: 'Published',
  scheduled: 'Scheduled',
  draft: 'Draft',
  trash: 'In trash',
};

export function StatusLabel({ status }: { status: Status }) {
  return (
    <span className={classes.status} data-status={status}>
      {STATUS_NAMES[status]}
    </span>
  );
}

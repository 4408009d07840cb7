import type { Status } from '../../common/article';
import type { Waiting } from '../../main/offline/outbox';
import classes from './status-label.module.css';

export const WAITING_LABELS: Record<Waiting, string> = {
  conflict: 'Conflict',
  private: 'Edited',
  offline: 'Not sent',
  refused: 'Refused',
  sending: 'Sending',
};

const STATUS_NAMES: Record<Status, string> = {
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

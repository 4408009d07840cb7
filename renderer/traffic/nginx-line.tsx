import { ActionIcon, CopyButton } from '@mantine/core';
import { IconCheck, IconCopy } from '@tabler/icons-react';
import classes from './traffic.module.css';

export const USUAL_LISTENER = { host: '127.0.0.1', port: 5514 };

/** The directive that makes nginx log to a listener. */
export function NginxLine({ host, port }: typeof USUAL_LISTENER) {
  const anyAddress = host === '0.0.0.0' || host === '::';
  const server = anyAddress ? 'THIS-MACHINE' : host.includes(':') ? `[${host}]` : host;
  const line = `access_log syslog:server=${server}:${port} combined;`;
  return (
    <div className={classes.snippet}>
      <code>{line}</code>
      <CopyButton value={line}>
        {({ copied, copy }) => (
          <ActionIcon aria-label={copied ? 'Copied' : 'Copy the nginx line'} onClick={copy}>
            {copied ? <IconCheck size={16} /> : <IconCopy size={16} />}
          </ActionIcon>
        )}
      </CopyButton>
    </div>
  );
}

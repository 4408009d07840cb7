import { notifications } from '@mantine/notifications';

const closeButtonProps = { 'aria-label': 'Dismiss' };

export function notify(message: string): void {
  notifications.show({ message, color: 'gray', withBorder: true, closeButtonProps });
}

/** Stays until it is dismissed, since it takes a while to read. */
export function notifyAtLength(title: string, lines: string[]): void {
  notifications.show({
    title,
    message: lines.join('\n'),
    styles: { description: { whiteSpace: 'pre-line', maxHeight: '40vh', overflowY: 'auto' } },
    color: 'gray',
    autoClose: false,
    withBorder: true,
    closeButtonProps,
  });
}

export function notifyFailure(error: unknown): void {
  const message = error instanceof Error ? error.message : String(error);
  notifications.show({ id: message, message, autoClose: 12_000, withBorder: true, closeButtonProps });
}

import { notifications } from '@mantine/notifications';

const closeButtonProps = { 'aria-label': 'Dismiss' };

export function notify(message: string): void {
  notifications.show({ message, color: 'gray', withBorder: true, closeButtonProps });
}

export function notifyFailure(error: unknown): void {
  const message = error instanceof Error ? error.message : String(error);
  notifications.show({ id: message, message, autoClose: 12_000, withBorder: true, closeButtonProps });
}

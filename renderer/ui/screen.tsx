import { Group, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import classes from './screen.module.css';

interface ScreenProps {
  title: string;
  /** Beside the title: tabs or a switch between views. */
  views?: ReactNode;
  actions?: ReactNode;
  /** The content fills the screen and scrolls by itself, as a table does. Otherwise it is padded and scrolls. */
  fill?: boolean;
  children: ReactNode;
}

export function Screen({ title, views, actions, fill = false, children }: ScreenProps) {
  return (
    <>
      <div className={classes.header}>
        <Title order={1}>{title}</Title>
        {views}
        <Group gap="xs" ml="auto" wrap="nowrap">
          {actions}
        </Group>
      </div>
      <div className={fill ? classes.fill : classes.padded} tabIndex={fill ? undefined : 0}>
        {children}
      </div>
    </>
  );
}

/** A titled box on a padded screen. */
export function Panel({
  title,
  actions,
  children,
}: {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}) {
  return (
    <section className={classes.panel} aria-label={title}>
      <Group justify="space-between" mb="sm" mih={24} wrap="nowrap">
        <Title order={2}>{title}</Title>
        {actions}
      </Group>
      {children}
    </section>
  );
}

import { Anchor } from '@mantine/core';
import { navigate, useNavigation } from '../navigation';
import classes from './keyspace.module.css';

export const openKey = (key: string) =>
  navigate('keyspace', { ...useNavigation.getState().params, view: 'keys', key });

/** A key's name, which opens it in the key browser. */
export function KeyLink({ name }: { name: string }) {
  return (
    <Anchor
      component="button"
      c="var(--accent)"
      fz="xs"
      className={classes.name}
      onClick={() => openKey(name)}
    >
      {name}
    </Anchor>
  );
}

import { spotlight } from '@mantine/spotlight';
import type { CommandName } from '../../common/commands';
import { api } from '../api';
import { navigate, openNewArticle } from '../navigation';
import { notifyFailure } from '../notices';

const THEMES = { systemTheme: 'system', lightTheme: 'light', darkTheme: 'dark' } as const;

export function runCommand(name: CommandName): void {
  switch (name) {
    case 'newArticle':
      return openNewArticle('post');
    case 'newLink':
      return navigate('links', { create: '' });
    case 'palette':
      return spotlight.open();
    case 'systemTheme':
    case 'lightTheme':
    case 'darkTheme':
      return void api.shell.setTheme(THEMES[name]).catch(notifyFailure);
    default:
      return navigate(name);
  }
}

export const shortcutLabel = (shortcut = '') =>
  shortcut.replace('CmdOrCtrl+', navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl+');

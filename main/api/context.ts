import type { EventPublisher } from '@orpc/server';
import type { CommandName } from '../../common/commands';
import type { Workspace } from '../offline/workspace';
import type { Session } from '../redis/session';
import type { ConnectionSettings } from '../redis/settings';
import type { ConnectionFile, ConnectionInput } from './connection-input';
import type { Reports } from './reports';

export interface PickedFile {
  token: string;
  name: string;
}

export interface FileRequest {
  mode: 'open' | 'open-hidden' | 'open-many' | 'folder' | 'save';
  title: string;
  /** The suggested name of a file to save. */
  name?: string;
  extensions?: string[];
}

export interface ConnectionSummary {
  id: string;
  name: string;
  /** Without its password. The local server has none. */
  url?: string;
  readOnly: boolean;
  ssh?: string;
  sshFingerprint?: string;
  /** The names of its key and certificate files. */
  files: Partial<Record<ConnectionFile, string>>;
  /** Whether the user made it, and so can change it. */
  saved: boolean;
}

export interface SavedConnections {
  list: () => ConnectionSummary[];
  /** Why the saved connections could not be read, if they could not. */
  problem?: string;
  chosen: () => ConnectionSummary;
  choose: (id: string) => Promise<void>;
  /** `undefined` stands for the local server. */
  settingsOf: (id: string) => ConnectionSettings | undefined;
  /** What the form would connect with. Here and in `save`, its files are paths. */
  resolve: (input: ConnectionInput) => ConnectionSettings;
  save: (input: ConnectionInput) => Promise<ConnectionSummary>;
  remove: (id: string) => Promise<void>;
  hasKeyring: () => boolean;
}

/** What the main process tells the window without being asked. */
export type WindowEvent =
  | { type: 'connection' }
  | { type: 'articles' }
  | { type: 'closing' }
  | { type: 'command'; name: CommandName }
  | { type: 'dropped'; files: PickedFile[] };

export interface UnfinishedWork {
  /** How far each running job has come. */
  jobs: string[];
  /** What is edited and not saved, such as "the site's settings". */
  edits: string[];
}

/** What the desktop shell lends to the procedures. */
export interface Context {
  connections: SavedConnections;
  /** The connection that the user has chosen now. */
  session: () => Session;
  openWorkspace: () => Promise<Workspace>;
  reports: () => Reports;
  /** What ends with that connection, such as "serving the site at …". */
  services: () => Promise<string[]>;
  /** Leaves the current connection and opens the chosen one. */
  reconnect: () => Promise<void>;
  events: EventPublisher<{ window: WindowEvent }>;
  files: {
    /** Shows the system's dialog. Cancelling it picks nothing. */
    pick: (request: FileRequest) => Promise<PickedFile[]>;
    pathOf: (token: string) => string;
  };
  setTheme: (theme: 'system' | 'light' | 'dark') => Promise<void>;
  /** The window's answer to `closing`: all that was typed is on disk, and this work is not finished. */
  readyToClose: (work: UnfinishedWork) => void;
}

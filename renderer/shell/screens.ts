import {
  IconArrowsExchange,
  IconChartLine,
  IconCloudUpload,
  IconDatabase,
  IconFileText,
  IconHome,
  IconLink,
  IconMessageCircle,
  IconPhoto,
  IconPlug,
  IconRoute,
  IconTags,
  IconUsers,
  IconWorld,
  type Icon,
} from '@tabler/icons-react';
import { lazy, type ComponentType } from 'react';
import type { ScreenName } from '../../common/commands';
import { ArticlesScreen } from '../articles/articles-screen';

const onDemand = (load: () => Promise<ComponentType>) => lazy(async () => ({ default: await load() }));

/** The first screen comes with the page; each of the others loads when it is first opened. */
export const screens: Record<ScreenName, { icon: Icon; component: ComponentType }> = {
  articles: { icon: IconFileText, component: ArticlesScreen },
  home: { icon: IconHome, component: onDemand(async () => (await import('../home/home-screen')).HomeScreen) },
  tags: {
    icon: IconTags,
    component: onDemand(async () => (await import('../articles/tags-screen')).TagsScreen),
  },
  media: {
    icon: IconPhoto,
    component: onDemand(async () => (await import('../media/media-screen')).MediaScreen),
  },
  comments: {
    icon: IconMessageCircle,
    component: onDemand(async () => (await import('../comments/comments-screen')).CommentsScreen),
  },
  outbox: {
    icon: IconCloudUpload,
    component: onDemand(async () => (await import('../articles/outbox-screen')).OutboxScreen),
  },
  links: {
    icon: IconLink,
    component: onDemand(async () => (await import('../links/links-screen')).LinksScreen),
  },
  traffic: {
    icon: IconChartLine,
    component: onDemand(async () => (await import('../traffic/traffic-screen')).TrafficScreen),
  },
  redirects: {
    icon: IconRoute,
    component: onDemand(async () => (await import('../redirects/redirects-screen')).RedirectsScreen),
  },
  keyspace: {
    icon: IconDatabase,
    component: onDemand(async () => (await import('../keyspace/keyspace-screen')).KeyspaceScreen),
  },
  site: {
    icon: IconWorld,
    component: onDemand(async () => (await import('../site/site-screen')).SiteScreen),
  },
  accounts: {
    icon: IconUsers,
    component: onDemand(async () => (await import('../accounts/accounts-screen')).AccountsScreen),
  },
  transfer: {
    icon: IconArrowsExchange,
    component: onDemand(async () => (await import('../transfer/transfer-screen')).TransferScreen),
  },
  connections: {
    icon: IconPlug,
    component: onDemand(async () => (await import('../connections/connections-screen')).ConnectionsScreen),
  },
};

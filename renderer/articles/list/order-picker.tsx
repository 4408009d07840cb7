import { Group, NativeSelect, Slider, Switch, Text } from '@mantine/core';
import type { IndexName } from '../../../common/article';
import { FACTORS } from '../../../common/article-query';
import { setQuery, useList } from './list-state';

const ORDERS = {
  date: 'Newest',
  comments: 'Most comments',
  likes: 'Most likes',
  views: 'Most views',
  rank: 'Ranked by weights',
};
const FACTOR_NAMES = { comments: 'Comments', views: 'Views', likes: 'Likes' };
const FIRST_RANKING = { rank: { comments: 25, views: 25, likes: 50 }, scaled: false };

const isByMatch = ({ search, bestFirst }: { search: string; bestFirst: boolean }) =>
  bestFirst && search.trim() !== '';

export function OrderPicker() {
  const list = useList();
  const { order } = list.query;
  const isSearching = list.search.trim() !== '';
  const orders = isSearching ? { best: 'Best match', ...ORDERS } : ORDERS;
  function choose(value: string) {
    if (isSearching) useList.setState({ bestFirst: value === 'best' });
    if (value !== 'best')
      setQuery({ order: value === 'rank' ? FIRST_RANKING : { sort: value as IndexName } });
  }
  return (
    <NativeSelect
      aria-label="Order"
      data={Object.entries(orders).map(([value, label]) => ({ value, label }))}
      value={isByMatch(list) ? 'best' : 'sort' in order ? order.sort : 'rank'}
      onChange={({ target }) => choose(target.value)}
    />
  );
}

export function WeightSliders() {
  const order = useList((state) => state.query.order);
  const byMatch = useList(isByMatch);
  if ('sort' in order || byMatch) return null;
  return (
    <Group gap="lg" wrap="nowrap" h={28}>
      {FACTORS.map((factor) => (
        <Group key={factor} gap={8} flex={1} wrap="nowrap">
          <Text c="dimmed">{FACTOR_NAMES[factor]}</Text>
          <Slider
            flex={1}
            size="sm"
            step={5}
            label={null}
            thumbLabel={`Weight of ${factor}`}
            value={order.rank[factor]}
            onChange={(weight) =>
              setQuery({ order: { ...order, rank: { ...order.rank, [factor]: weight } } })
            }
          />
          <Text w={36}>{order.rank[factor]}%</Text>
        </Group>
      ))}
      <Switch
        size="xs"
        label="Scale to the highest"
        title="Divides each count by the highest of its kind, so that views do not drown the rest"
        checked={order.scaled}
        onChange={({ target }) => setQuery({ order: { ...order, scaled: target.checked } })}
      />
    </Group>
  );
}

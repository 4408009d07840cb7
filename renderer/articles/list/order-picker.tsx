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

export function OrderPicker() {
  const order = useList((state) => state.query.order);
  return (
    <NativeSelect
      aria-label="Order"
      data={Object.entries(ORDERS).map(([value, label]) => ({ value, label }))}
      value={'sort' in order ? order.sort : 'rank'}
      onChange={({ target: { value } }) =>
        setQuery({ order: value === 'rank' ? FIRST_RANKING : { sort: value as IndexName } })
      }
    />
  );
}

export function WeightSliders() {
  const order = useList((state) => state.query.order);
  if ('sort' in order) return null;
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

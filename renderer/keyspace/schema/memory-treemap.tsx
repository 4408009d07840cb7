import { IconChartTreemap } from '@tabler/icons-react';
import type { TreemapSeriesOption } from 'echarts';
import { byteSize } from '../../../common/byte-size';
import { counted } from '../../../common/counted';
import type { Pattern } from '../../../main/keyspace/schema/pattern';
import { Chart } from '../../ui/charts/chart';
import { Empty } from '../../ui/states';
import classes from '../keyspace.module.css';
import type { PatternsProps } from './pattern-name';

const describe = ({ pattern, bytes, count }: Pattern) =>
  `${pattern}\n${byteSize(bytes)} in ${counted(count, 'key')}`;

export function MemoryTreemap({ patterns, chosen, onChoose }: PatternsProps) {
  if (patterns[0]?.bytes === null) {
    return (
      <Empty icon={IconChartTreemap} title="This server withholds memory figures">
        The treemap needs the MEMORY USAGE command.
      </Empty>
    );
  }
  // A tile is named by its place in the list, since a pattern can come once for each type.
  const labelOf = (name = '') => {
    const pattern = patterns[parseInt(name)];
    return pattern ? describe(pattern) : '';
  };
  return (
    <div className={classes.padded}>
      <Chart
        name="Memory by pattern"
        summary={patterns.slice(0, 5).map(describe).join('. ')}
        height="100%"
        parts={() => import('./treemap-parts')}
        onClick={({ name }) => {
          const pattern = patterns[parseInt(name)];
          if (pattern) onChoose(pattern);
        }}
        option={(colours) => ({
          tooltip: { formatter: (hovered) => labelOf([hovered].flat()[0]?.name) },
          series: {
            type: 'treemap',
            left: 0,
            right: 36,
            top: 0,
            bottom: 0,
            roam: false,
            emphasis: { disabled: true },
            nodeClick: false,
            breadcrumb: { show: false },
            itemStyle: { borderColor: colours.background, gapWidth: 3, borderRadius: 6 },
            label: {
              position: 'insideTopLeft',
              padding: 8,
              lineHeight: 17,
              formatter: ({ name }) => labelOf(name),
            },
            data: patterns.map((pattern, index) => {
              const resting = pattern.description ? colours.wash : colours.quiet;
              return {
                name: String(index),
                value: pattern.bytes ?? 0,
                itemStyle: { color: pattern === chosen ? colours.accent : resting },
                label: { color: pattern === chosen ? colours.background : colours.text },
              };
            }),
          } satisfies TreemapSeriesOption,
        })}
      />
    </div>
  );
}

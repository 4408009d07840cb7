import { Anchor, Text } from '@mantine/core';
import { countryName } from '../../../common/visit-labels';
import { formatNumber } from '../format';
import type { Share } from './breakdown';
import { Chart, type ChartColours } from './chart';

const landStyle = ({ quiet, background, dimmed }: ChartColours) => ({
  itemStyle: { areaColor: quiet, borderColor: background },
  emphasis: { label: { show: false }, itemStyle: { areaColor: dimmed } },
});

interface WorldMapProps {
  name: string;
  /** Named by their two letters, the largest first. */
  countries: Share[];
  height?: number;
  onChoose: (country: string) => void;
}

export function WorldMap({ name, countries, height = 280, onChoose }: WorldMapProps) {
  const counts = new Map(countries.map((country) => [country.name, country.count]));
  const describe = (code: string) => `${countryName(code)}: ${formatNumber(counts.get(code) ?? 0)}`;
  // On a linear scale the largest country would leave all others pale.
  const data = countries
    .filter((country) => countryName(country.name) !== country.name)
    .map((country) => ({ name: country.name, value: Math.sqrt(country.count) }));

  return (
    <div>
      <Chart
        name={name}
        summary={
          data.length === 0
            ? 'No countries yet.'
            : data
                .slice(0, 5)
                .map((country) => describe(country.name))
                .join(', ')
        }
        height={height}
        onClick={(clicked) => counts.has(clicked.name) && onChoose(clicked.name)}
        parts={() => import('./map-parts')}
        option={(colours) => ({
          tooltip: { formatter: (hovered) => describe([hovered].flat()[0]?.name ?? '') },
          visualMap: {
            show: false,
            min: 0,
            max: data[0]?.value ?? 1,
            inRange: { color: [colours.accent], colorAlpha: [0.2, 1] },
          },
          series: {
            id: 'world',
            type: 'map',
            map: 'world',
            data,
            aspectScale: 0.85,
            left: 0,
            right: 0,
            top: 0,
            bottom: 0,
            preserveAspect: true,
            selectedMode: false,
            ...landStyle(colours),
          },
        })}
      />
      <Text size="xs" c="dimmed" mt={4}>
        <Anchor href="https://db-ip.com" target="_blank" inherit c="inherit" underline="always">
          IP geolocation by DB-IP
        </Anchor>
        . Shapes from Natural Earth.
      </Text>
    </div>
  );
}

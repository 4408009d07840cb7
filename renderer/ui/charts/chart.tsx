import { ActionIcon, Tooltip, useComputedColorScheme } from '@mantine/core';
import { useReducedMotion } from '@mantine/hooks';
import { IconPhotoDown } from '@tabler/icons-react';
import type { ECElementEvent, EChartsOption } from 'echarts';
import type { EChartsType } from 'echarts/core';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { saveAs } from '../files';
import { notifyFailure } from '../../notices';
import classes from './charts.module.css';

const COLOUR_VARIABLES = {
  text: '--mantine-color-text',
  dimmed: '--mantine-color-dimmed',
  background: '--mantine-color-body',
  quiet: '--surface-hover',
  line: '--line',
  accent: '--accent',
  wash: '--accent-wash',
};

/** A canvas cannot use CSS variables, so a chart is handed their values. */
export type ChartColours = Record<keyof typeof COLOUR_VARIABLES, string>;

function readColours(element: Element): ChartColours {
  const style = getComputedStyle(element);
  const colours = Object.entries(COLOUR_VARIABLES).map(([name, variable]) => [
    name,
    style.getPropertyValue(variable),
  ]);
  return Object.fromEntries(colours) as ChartColours;
}

interface ChartProps {
  /** Names the chart, and the file that it is saved as. */
  name: string;
  /** What the chart shows, in words, for those who cannot see it. */
  summary: string;
  height: number | string;
  /** Imports a module that registers the ECharts parts which the option uses. */
  parts: () => Promise<unknown>;
  option: (colours: ChartColours) => EChartsOption;
  onClick?: (event: ECElementEvent) => void;
}

/** An ECharts canvas that follows the theme and its box, and can be saved as a PNG. */
export function Chart({ name, summary, height, parts, option, onClick }: ChartProps) {
  const box = useRef<HTMLDivElement>(null);
  const [chart, setChart] = useState<EChartsType>();
  const scheme = useComputedColorScheme();
  const still = useReducedMotion();
  const loadParts = useEffectEvent(parts);
  const click = useEffectEvent((event: unknown) => onClick?.(event as ECElementEvent));

  useEffect(() => {
    let made: EChartsType | undefined;
    let unmounted = false;
    const observer = new ResizeObserver(() => made?.resize());
    Promise.all([import('./engine'), loadParts()]).then(([{ init }]) => {
      if (unmounted || !box.current) return;
      made = init(box.current);
      made.on('click', (event) => click(event));
      observer.observe(box.current);
      setChart(made);
    }, notifyFailure);
    return () => {
      unmounted = true;
      observer.disconnect();
      made?.dispose();
    };
  }, []);

  useEffect(() => {
    // Mantine switches the variables in an effect of its own, which runs after this one.
    const frame = requestAnimationFrame(() => {
      if (!chart || !box.current) return;
      const colours = readColours(box.current);
      const own = option(colours);
      const tooltip = {
        // Drawn on the canvas, so users' text in a tooltip is never parsed as HTML.
        renderMode: 'richText',
        confine: true,
        backgroundColor: colours.background,
        borderColor: colours.line,
        textStyle: { color: colours.text, fontSize: 12 },
      };
      const textStyle = { fontFamily: getComputedStyle(box.current).fontFamily, color: colours.dimmed };
      chart.setOption(
        {
          animation: !still,
          animationDuration: 0,
          textStyle,
          ...own,
          tooltip: Object.assign(tooltip, own.tooltip),
        },
        { replaceMerge: 'series' },
      );
    });
    return () => cancelAnimationFrame(frame);
  }, [chart, option, scheme, still]);

  function savePicture() {
    if (!chart || !box.current) return;
    const canvas = chart.renderToCanvas({
      pixelRatio: 2,
      backgroundColor: readColours(box.current).background,
    });
    canvas.toBlob((picture) => {
      if (picture) saveAs('Save the chart', `${name}.png`, picture).catch(notifyFailure);
    });
  }

  return (
    <div className={classes.chart} style={{ height }}>
      <div ref={box} className={classes.canvas} role="img" aria-label={`${name}. ${summary}`} />
      <Tooltip label="Save as PNG">
        <ActionIcon className={classes.save} aria-label={`Save ${name} as PNG`} onClick={savePicture}>
          <IconPhotoDown size={16} />
        </ActionIcon>
      </Tooltip>
    </div>
  );
}

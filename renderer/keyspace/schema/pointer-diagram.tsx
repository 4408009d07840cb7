import { Text, UnstyledButton, VisuallyHidden } from '@mantine/core';
import { IconSitemap } from '@tabler/icons-react';
import { useId } from 'react';
import { counted } from '../../../common/counted';
import { Empty } from '../../ui/states';
import classes from '../keyspace.module.css';
import { layOutPointers, type Placed } from './lay-out-pointers';
import { PatternName, type PatternsProps } from './pattern-name';

const BOX = { width: 224, height: 44 };
const GAP = { across: 56, down: 10 };

const cornerOf = ({ column, row }: Placed) => ({
  left: column * (BOX.width + GAP.across),
  top: row * (BOX.height + GAP.down),
});

function arrowBetween(source: Placed, target: Placed): string {
  const from = cornerOf(source);
  const to = cornerOf(target);
  const startX = from.left + BOX.width;
  const startY = from.top + BOX.height / 2;
  const endY = to.top + BOX.height / 2;
  const bend = GAP.across / 2;
  return `M${startX} ${startY} C${startX + bend} ${startY} ${to.left - bend} ${endY} ${to.left - 8} ${endY} h8`;
}

export function PointerDiagram({ patterns, chosen, onChoose }: PatternsProps) {
  const head = useId();
  const nodes = layOutPointers(patterns);
  if (nodes.length === 0) {
    return (
      <Empty icon={IconSitemap} title="No key points at another">
        A pattern appears here when its values are the names or ids of other keys.
      </Empty>
    );
  }
  const size = {
    width: Math.max(...nodes.map((node) => cornerOf(node).left)) + BOX.width,
    height: Math.max(...nodes.map((node) => cornerOf(node).top)) + BOX.height,
  };
  return (
    <div className={classes.padded}>
      <div className={classes.diagram} style={size} role="group" aria-label="Which keys point at which">
        <svg {...size} aria-hidden>
          <marker
            id={head}
            viewBox="0 0 8 8"
            refX={7}
            refY={4}
            markerWidth={8}
            markerHeight={8}
            orient="auto"
          >
            <path d="M2 1 7 4 2 7" />
          </marker>
          {nodes
            .flatMap((node) => node.targets.map((target) => arrowBetween(node, target)))
            .map((path) => (
              <path key={path} d={path} markerEnd={`url(#${head})`} />
            ))}
        </svg>
        {nodes.map(({ pattern, ...place }, index) => (
          <UnstyledButton
            key={index}
            style={{ ...BOX, ...cornerOf({ pattern, ...place }) }}
            aria-pressed={pattern === chosen}
            onClick={() => onChoose(pattern)}
          >
            <PatternName pattern={pattern.pattern} />
            <Text span size="xs" c="dimmed">
              {counted(pattern.count, `${pattern.type} key`)}
            </Text>
            {place.targets.length > 0 && (
              <VisuallyHidden>points at {pattern.pointsAt.join(', ')}</VisuallyHidden>
            )}
          </UnstyledButton>
        ))}
      </div>
    </div>
  );
}

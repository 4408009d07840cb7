// Only chart.tsx loads this, on demand. A kind of chart registers its own parts from a module of its own.
import { TooltipComponent } from 'echarts/components';
import { init, use as register } from 'echarts/core';
import { CanvasRenderer } from 'echarts/renderers';

register([CanvasRenderer, TooltipComponent]);

export { init };

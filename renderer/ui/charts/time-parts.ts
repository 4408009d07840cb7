import { BarChart, LineChart } from 'echarts/charts';
import { GridComponent, LegendPlainComponent } from 'echarts/components';
import { use as register } from 'echarts/core';

register([BarChart, LineChart, GridComponent, LegendPlainComponent]);

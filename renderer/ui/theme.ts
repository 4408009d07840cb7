import { createTheme, type CSSVariablesResolver } from '@mantine/core';

const small = { defaultProps: { size: 'sm' } };

export const theme = createTheme({
  fontFamily: "'Inter Variable', system-ui, sans-serif",
  primaryColor: 'rubric',
  primaryShade: 7,
  defaultRadius: 'md',
  cursorType: 'pointer',
  respectReducedMotion: true,
  fontSizes: { xs: '0.75rem', sm: '0.8125rem', md: '0.875rem', lg: '1rem', xl: '1.25rem' },
  headings: {
    fontWeight: '600',
    sizes: { h1: { fontSize: '1rem' }, h2: { fontSize: '0.875rem' }, h3: { fontSize: '0.8125rem' } },
  },
  colors: {
    rubric: [
      '#fdf1ef',
      '#fadfdb',
      '#f6c0b9',
      '#f29d93',
      '#ee7d70',
      '#e25c4d',
      '#d04030',
      '#b92f21',
      '#9d2519',
      '#7f1e15',
    ],
    dark: [
      '#e6e4e7',
      '#c4c1c7',
      '#a5a1aa',
      '#76727b',
      '#3a383d',
      '#2e2c31',
      '#242226',
      '#19181a',
      '#141315',
      '#0f0e10',
    ],
  },
  components: {
    Button: { defaultProps: { size: 'xs', fz: 'sm' } },
    ActionIcon: { defaultProps: { variant: 'subtle', color: 'gray' } },
    Badge: { defaultProps: { variant: 'light', color: 'gray', radius: 'sm', tt: 'none', fw: 500 } },
    Modal: {
      defaultProps: {
        centered: true,
        closeButtonProps: { 'aria-label': 'Close' },
        styles: { title: { fontWeight: 600 } },
      },
    },
    Drawer: { defaultProps: { position: 'right', closeButtonProps: { 'aria-label': 'Close' } } },
    Tooltip: { defaultProps: { openDelay: 400, fz: 'xs' } },
    SegmentedControl: { defaultProps: { size: 'xs' } },
    Loader: small,
    Text: small,
  },
});

/** Rubric's own surfaces, and text colours that keep a contrast of 4.5 on them. */
export const colourVariables: CSSVariablesResolver = () => ({
  variables: { '--font-reading': "'Source Serif 4 Variable', Georgia, serif" },
  light: {
    '--mantine-color-text': '#1f1d21',
    '--mantine-color-dimmed': '#66626b',
    '--mantine-color-placeholder': '#736f78',
    '--mantine-color-error': '#b92f21',
    '--surface-quiet': '#f8f7f6',
    '--surface-hover': '#efedec',
    '--line': '#e7e5e4',
    '--accent': '#b92f21',
    '--accent-wash': '#fdf1ef',
    '--good': '#1e7a45',
    '--warning': '#915500',
  },
  dark: {
    '--mantine-color-placeholder': '#948f99',
    '--mantine-color-error': '#f29d93',
    '--surface-quiet': '#141315',
    '--surface-hover': '#262428',
    '--line': '#2e2c31',
    '--accent': '#ee7d70',
    '--accent-wash': '#33201f',
    '--good': '#5cc98b',
    '--warning': '#e8b053',
  },
});

import { defineConfig } from 'vitest/config';

export default defineConfig(({ mode }) => ({
  test: {
    include: mode === 'packages' ? ['test/packages/*.check.ts'] : ['test/**/*.test.ts'],
    globalSetup: 'test/global-setup.ts',
    // Tests start real servers and windows; the limits only stop a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { requireAssertions: true, poll: { timeout: 20_000 } },
    // Windows share one display, where a new one takes the focus, and that ends an input method's composition.
    fileParallelism: false,
  },
}));

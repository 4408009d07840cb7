import { useQueries, type QueryKey, type UseQueryOptions } from '@tanstack/react-query';
import { useState } from 'react';

const PAGE_SIZE = 100;

/** Feeds a VirtualTable from a paged procedure: only the first page and those in view are loaded. */
export function usePages<Page extends { items: unknown[] }, Key extends QueryKey>(
  pageQuery: (range: { offset: number; limit: number }) => UseQueryOptions<Page, Error, Page, Key>,
) {
  const [[firstInView, lastInView], setInView] = useState([0, 0]);
  const numbers = [...new Set([0, firstInView, lastInView])];
  const pages = useQueries({
    queries: numbers.map((page) => pageQuery({ offset: page * PAGE_SIZE, limit: PAGE_SIZE })),
  });

  return {
    first: pages[0] as (typeof pages)[number],
    rowAt: (index: number): Page['items'][number] | undefined =>
      pages[numbers.indexOf(Math.floor(index / PAGE_SIZE))]?.data?.items[index % PAGE_SIZE],
    onView: (first: number, last: number) => {
      const from = Math.floor(first / PAGE_SIZE);
      const to = Math.floor(last / PAGE_SIZE);
      if (from !== firstInView || to !== lastInView) setInView([from, to]);
    },
  };
}

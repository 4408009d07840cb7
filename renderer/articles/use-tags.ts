import { useQuery } from '@tanstack/react-query';
import { queries } from '../api';

export const useTags = () => useQuery(queries.articles.tags.queryOptions());

export const useTagNames = () => useTags().data?.map(({ name }) => name) ?? [];

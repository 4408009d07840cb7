import { useQuery } from '@tanstack/react-query';
import { queries } from '../api';

/** The chosen connection and its state; `undefined` only in the first moment. */
export const useConnection = () =>
  useQuery(queries.connections.status.queryOptions({ staleTime: Infinity })).data;

import { create } from 'zustand';
import type { Inputs } from '../api';

export type ListView = Required<Omit<Inputs['links']['list'], 'offset' | 'limit'>>;

export const NO_FILTER = { search: '', campaign: '', owner: '' };

/** How the list is filtered and sorted. It outlasts a visit to one link, and the analytics follow its campaign. */
export const useListView = create<ListView>(() => ({ ...NO_FILTER, sort: 'newest' }));

import { declareKeys } from './declare';

export const linkKeys = declareKeys({});

export { deleteMedia, listMedia } from './library';

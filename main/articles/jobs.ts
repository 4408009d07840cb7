export { applyToArticles } from './change-articles';
export { importArticles } from './import/import-articles';
export { replaceTag } from './tags';

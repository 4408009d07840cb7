import type { ArticleFields } from '../../../common/article';
import classes from './writing.module.css';

/** An empty `sandbox` lets the article's markup run no script, send no form and open nothing. */
export function Preview({ fields }: { fields: ArticleFields }) {
  const style =
    '<style>body{font:19px/1.6 Georgia,serif;max-width:40em;margin:3em auto;color-scheme:light dark}img{max-width:100%}</style>';
  return <iframe className={classes.preview} title="Preview" sandbox="" srcDoc={style + fields.body} />;
}

import { TextInput } from '@mantine/core';
import { IconFileText, IconLink } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { Editor } from '@tiptap/core';
import { isAllowedUri } from '@tiptap/extension-link';
import { useState, type KeyboardEvent } from 'react';
import { queries, queryClient, type Outputs } from '../api';
import { notifyFailure } from '../notices';
import classes from './editor.module.css';
import { completedAddress } from './link-address';
import { currentAddress } from './link-tools';
import { onEnter } from './tool';

type Articles = Outputs['articles']['linkTargets'];

interface Choice {
  href: string;
  /** The link's text, where none is selected. */
  title: string;
  isArticle: boolean;
}

const LIST_ID = 'link-choices';
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

const search = (typed: string) =>
  queries.articles.linkTargets.queryOptions({ input: { title: typed.slice(0, 1000) }, gcTime: 0 });

/** An address comes first, unless it is also an article's whole title, as "Node.js" may be. */
function choicesFor(typed: string, articles: Articles): Choice[] {
  const choices = articles.map((article) => ({ ...article, isArticle: true }));
  const href = completedAddress(typed);
  if (href === undefined) return choices;
  const isTitle = articles[0]?.title.toLowerCase() === typed.toLowerCase();
  return choices.toSpliced(isTitle ? 1 : 0, 0, { href, title: typed, isArticle: false });
}

function setLink(editor: Editor, choice: Choice | undefined) {
  const { empty } = editor.state.selection;
  const chain = editor.chain();
  if (empty) chain.extendMarkRange('link');
  if (!choice) chain.unsetLink();
  else if (!empty || editor.isActive('link')) chain.setLink({ href: choice.href });
  else
    chain.insertContent({
      type: 'text',
      text: choice.title,
      marks: [{ type: 'link', attrs: { href: choice.href } }],
    });
  chain.run();
  editor.commands.setTextSelection(editor.state.selection.to);
  editor.view.focus();
}

/** Takes an address, or finds one of the site's articles by its title. */
export function LinkForm({ editor, onClose }: { editor: Editor; onClose: () => void }) {
  const [text, setText] = useState(() => currentAddress(editor));
  const [active, setActive] = useState(0);
  const [error, setError] = useState<string>();
  const typed = text.trim();
  const found = useQuery({ ...search(typed), placeholderData: keepPreviousData });
  const choices = choicesFor(typed, found.data ?? []);
  const isListed = !error && typed !== '' && choices.some(({ isArticle }) => isArticle);

  function choose(choice: Choice | undefined) {
    if (!choice)
      setError('No published article has these words in its title. Start a path on this site with /.');
    else if (isAllowedUri(choice.href)) setLink(editor, choice);
    else setError('Use a web, mail or phone address, or a path on this site.');
  }

  /** Enter can come before the search has answered. */
  function apply() {
    if (!typed) setLink(editor, undefined);
    else if (found.isSuccess && !found.isPlaceholderData) choose(choices[active]);
    // What is plainly an address does not wait for it, or the next keys would still land in this field.
    else if (/^\S*[/:]\S*$/.test(typed) && completedAddress(typed)) choose(choicesFor(typed, [])[0]);
    else
      queryClient
        .query(search(typed))
        .then((articles) => choose(choicesFor(typed, articles)[0]), notifyFailure);
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = STEPS[event.key];
    if (step && isListed && !event.nativeEvent.isComposing) {
      event.preventDefault();
      setActive((active + step + choices.length) % choices.length);
    } else onEnter(apply)(event);
  }

  return (
    <div className={classes.linkForm}>
      <TextInput
        autoFocus
        size="xs"
        role="combobox"
        aria-label="Link address"
        aria-expanded={isListed}
        aria-controls={isListed ? LIST_ID : undefined}
        aria-activedescendant={isListed ? `${LIST_ID}-${active}` : undefined}
        placeholder="Paste an address, or search your articles"
        value={text}
        error={error}
        onChange={(event) => {
          setText(event.target.value);
          setActive(0);
          setError(undefined);
        }}
        onFocus={(event) => event.target.select()}
        onBlur={onClose}
        onKeyDown={onKeyDown}
      />
      {isListed && (
        <div id={LIST_ID} role="listbox" aria-label="Link to" onMouseDown={(event) => event.preventDefault()}>
          {choices.map((choice, index) => (
            <div
              key={index}
              id={`${LIST_ID}-${index}`}
              role="option"
              aria-selected={index === active}
              className={classes.option}
              onMouseMove={() => setActive(index)}
              onClick={() => choose(choice)}
            >
              {choice.isArticle ? <IconFileText size={16} /> : <IconLink size={16} />}
              <bdi>{choice.isArticle ? choice.title : choice.href}</bdi>
              {choice.isArticle && <small>{choice.href}</small>}
            </div>
          ))}
        </div>
      )}
    </div>
  );
}

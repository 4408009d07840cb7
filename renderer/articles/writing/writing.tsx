import { ActionIcon, Alert, Button, Group, SegmentedControl, Text, VisuallyHidden } from '@mantine/core';
import { useHotkeys, useLocalStorage, useWindowEvent as useDomEvent } from '@mantine/hooks';
import { IconChevronLeft, IconLayoutSidebarRight } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { useLayoutEffect, useState } from 'react';
import { useStore } from 'zustand';
import { ARTICLE_LIMITS, isLive } from '../../../common/article';
import { counted } from '../../../common/counted';
import { queries } from '../../api';
import { BodyEditor } from '../../editor/body-editor';
import { useTypography } from '../../editor/use-typography';
import { useWindowEvent } from '../../events';
import { navigate } from '../../navigation';
import { finishTyping } from '../../unsaved-edits';
import { StatusLabel } from '../status-label';
import { ConflictResolver } from './conflict-resolver';
import { Details } from './details';
import { startEditing, type Editing, type Start } from './editing';
import { History } from './history';
import { Preview } from './preview';
import { PublishControls } from './publish-controls';
import { SaveState } from './save-state';
import classes from './writing.module.css';

type View = 'visual' | 'source' | 'preview';

const VIEWS = [
  { value: 'visual', label: 'Write' },
  { value: 'source', label: 'Source' },
  { value: 'preview', label: 'Preview' },
];

function WordCount({ editing }: { editing: Editing }) {
  const words = useStore(editing.store, (state) => state.words);
  return counted(words, 'word');
}

export function Writing({ id, start, reload }: { id: string; start: Start; reload: () => void }) {
  const [editing] = useState(() => startEditing(id, start));
  const fields = useStore(editing.store, (state) => state.fields);
  const failure = useStore(editing.store, (state) => state.failure);
  const typography = useTypography();
  const [view, setView] = useState<View>('visual');
  const [detailsShown, setDetailsShown] = useLocalStorage({
    key: 'details-shown',
    defaultValue: true,
    getInitialValueInEffect: false,
  });
  // Only what changes the screen is selected here. SaveState follows the rest, which moves with every save.
  const { data: state } = useQuery(
    queries.drafts.state.queryOptions({
      input: { id },
      gcTime: 0,
      select: ({ synced, pending }) => ({
        url: synced?.url,
        waiting: pending?.waiting === 'sending' ? undefined : pending?.waiting,
        held: pending?.held ?? false,
        refusal: pending?.refusal,
        diskFault: pending?.diskFault,
        known: Boolean(pending ?? synced),
      }),
    }),
  );
  const { url, waiting, held = false, refusal } = state ?? {};
  const edited = useStore(editing.store, ({ unreleased }) => unreleased && isLive(fields)) || held;
  const inConflict = useStore(editing.store, ({ unsaved }) => waiting === 'conflict' && !unsaved);

  useLayoutEffect(() => () => void editing.save(), [editing]);
  useDomEvent('blur', () => void editing.save());
  useWindowEvent('closing', () => editing.save());
  function saveNow() {
    finishTyping();
    void editing.save();
  }
  useHotkeys([['mod+S', saveNow]], [], true);

  // Once the main process has answered, it knows whether a refused write has been made good since.
  const diskFault = state?.known ? state.diskFault : failure;

  return (
    <>
      <div className={classes.header}>
        <VisuallyHidden component="h1">Editor</VisuallyHidden>
        <Button
          variant="subtle"
          color="gray"
          px={6}
          leftSection={<IconChevronLeft size={16} />}
          aria-label="Back to the list"
          onClick={() => navigate('articles')}
        >
          Back
        </Button>
        {!inConflict && <StatusLabel status={fields.status} />}
        <SaveState id={id} editing={editing} />
        {!inConflict && (
          <Group gap="xs" ml="auto" wrap="nowrap" flex="none">
            <Text size="xs" c="dimmed" mr={4}>
              <WordCount editing={editing} />
            </Text>
            <SegmentedControl
              aria-label="View"
              data={VIEWS}
              value={view}
              onChange={(next) => void editing.save().then(() => setView(next as View))}
            />
            <History id={id} editing={editing} unsent={edited || waiting !== undefined} />
            <ActionIcon
              aria-label="Details"
              title="Details"
              aria-pressed={detailsShown}
              onClick={() => setDetailsShown(!detailsShown)}
            >
              <IconLayoutSidebarRight size={18} />
            </ActionIcon>
            <PublishControls id={id} editing={editing} reload={reload} edited={edited} url={url} />
          </Group>
        )}
      </div>
      {diskFault && (
        <Alert radius={0} py="xs" title="Your latest text is not on disk">
          {diskFault} The text is still here, and Rubric keeps trying. Copy it elsewhere before you quit.
        </Alert>
      )}
      {waiting === 'refused' && (
        <Alert radius={0} py="xs" title="Redis has not taken this change">
          {refusal} Your text stays on this computer, and Rubric keeps trying.
        </Alert>
      )}

      {inConflict ? (
        <ConflictResolver id={id} onResolved={reload} />
      ) : (
        <div className={classes.content} onBlur={() => void editing.save()}>
          {view === 'preview' && <Preview fields={editing.current()} />}
          <div className={classes.sheet} hidden={view === 'preview'}>
            <div className={classes.column}>
              <textarea
                className={classes.title}
                aria-label="Title"
                placeholder="Title"
                dir="auto"
                rows={1}
                maxLength={ARTICLE_LIMITS.title}
                autoFocus={start.isNew}
                value={fields.title}
                {...typography}
                onChange={({ target }) => editing.set({ title: target.value.replace(/\s*\n\s*/g, ' ') })}
                onKeyDown={(event) => {
                  if (event.key !== 'Enter' || event.nativeEvent.isComposing) return;
                  event.preventDefault();
                  editing.focusBody();
                }}
              />
              <BodyEditor
                ref={(handle) => editing.attachBody(handle)}
                initialHtml={start.fields.body}
                view={view === 'source' ? 'source' : 'visual'}
                onEdit={editing.touch}
                onWordCount={(words) => editing.store.setState({ words })}
              />
            </div>
          </div>

          {detailsShown && <Details fields={fields} url={url} set={(changes) => editing.set(changes)} />}
        </div>
      )}
    </>
  );
}

import { useEffect, useId, useRef, useState, type ReactNode } from 'react';
import { dialogOpen } from '../api/connection';
import { useMay } from '../api/session';
import type { Permission } from '../generated/graphql';
import { Form, NOT_ALLOWED, Values } from './form';
import { notify } from './notices';

/** The button names the effect: "Send 412 letters again". */
export interface Ask {
  title: string;
  button: string;
  warning?: boolean;
}

/** Text that it returns is shown as a notice. The key stays the same if one question is answered twice. */
type Run = (values: Values, idempotencyKey: string) => Promise<unknown>;

/** Fixed when it is asked, so that what is confirmed is what was on show, whatever has changed since. */
type Question = Ask & { submit: (values: Values) => Promise<unknown> };

interface ActionProps {
  label: string;
  /** Tells apart, for a screen reader, buttons that share a label. */
  subject?: string;
  needs?: Permission;
  look?: 'primary' | 'secondary' | 'warning';
  run: Run;
  /** Asks first, in a dialog that holds the children. */
  ask?: Ask | (() => Promise<Ask>);
  children?: ReactNode;
}

function Dialog({
  question,
  onClose,
  children,
}: {
  question: Question;
  onClose: () => void;
  children: ReactNode;
}): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const close = (): void => dialog.current?.close();

  useEffect(() => {
    dialog.current?.showModal();
    dialogOpen.set(true);
    return () => dialogOpen.set(false);
  }, []);

  async function submit(values: Values): Promise<unknown> {
    const outcome = await question.submit(values);
    close();
    return outcome;
  }

  const goBack = (
    <button type="button" className="govuk-button govuk-button--secondary" onClick={close}>
      Go back
    </button>
  );
  return (
    <dialog ref={dialog} className="dialog" aria-labelledby={titleId} onClose={onClose}>
      {/* Focus starts here, so that a second press of Enter confirms nothing. */}
      <h2 id={titleId} tabIndex={-1}>
        {question.title}
      </h2>
      <Form button={question.button} warning={question.warning} submit={submit} otherButtons={goBack}>
        {children}
      </Form>
    </dialog>
  );
}

/** A button that changes something. */
export function Action({ label, subject, needs, look = 'secondary', run, ask, children }: ActionProps): ReactNode {
  const allowed = useMay()(needs);
  const [busy, setBusy] = useState(false);
  const [question, setQuestion] = useState<Question>();

  async function begin(): Promise<unknown> {
    const key = crypto.getRandomValues(new Uint32Array(4)).join('-');
    if (!ask) return run(new Values(), key);
    setQuestion({ ...(typeof ask === 'function' ? await ask() : ask), submit: (values) => run(values, key) });
  }

  async function onClick(): Promise<void> {
    if (busy) return;
    setBusy(true);
    try {
      const outcome = await begin();
      if (typeof outcome === 'string') notify(outcome);
    } catch (error) {
      notify((error as Error).message, true);
    }
    setBusy(false);
  }

  return (
    <>
      <button
        type="button"
        className={`govuk-button govuk-button--${look}`}
        disabled={!allowed}
        title={allowed ? undefined : NOT_ALLOWED}
        aria-busy={busy}
        aria-label={subject && `${label} ${subject}`}
        onClick={onClick}
      >
        {label}
      </button>
      {question && (
        <Dialog question={question} onClose={() => setQuestion(undefined)}>
          {children}
        </Dialog>
      )}
    </>
  );
}

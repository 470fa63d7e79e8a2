import type { ReactNode } from 'react';
import { Empty, Panel } from './layout';
import type { Tone } from './status';
import { formatTime } from './time';

export interface Moment {
  at: string;
  text: ReactNode;
  tone?: Tone;
}

export function Timeline({ of, empty }: { of: Moment[]; empty?: string }): ReactNode {
  if (of.length === 0) return <Empty>{empty}</Empty>;
  return (
    <ol className="timeline">
      {of.map(({ at, text, tone = 'neutral' }, index) => (
        <li key={index} className={`timeline--${tone}`}>
          <time className="note" dateTime={at}>
            {formatTime(at, 'd MMM yyyy, HH:mm:ss')}
          </time>
          {text}
        </li>
      ))}
    </ol>
  );
}

export function Attempts({ of }: { of: { at: string; error: string | null }[] }): ReactNode {
  return (
    <Panel title="Attempts">
      <Timeline
        empty="It has not been tried yet."
        of={of.map(({ at, error }) => ({
          at,
          text: error ? `Failed: ${error}` : 'Succeeded',
          tone: error ? 'bad' : 'good',
        }))}
      />
    </Panel>
  );
}

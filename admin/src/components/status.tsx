import type { ReactNode } from 'react';
import { inWords, number } from './words';

export type Tone = 'good' | 'busy' | 'warning' | 'bad' | 'neutral';

const statusesByTone: [Tone, string[]][] = [
  ['good', ['SUCCEEDED', 'DELIVERED', 'DONE', 'UP', 'ACTIVE', 'COMPLETED', 'PUBLISHED', 'EXPORTED', 'FIRED']],
  [
    'busy',
    [
      'RUNNING',
      'RENDERING',
      'QUEUED',
      'SENDING',
      'SENT',
      'PENDING',
      'WAITING',
      'STARTED',
      'SCHEDULED',
      'OPEN',
      'FIRING',
      'SUBMITTED',
    ],
  ],
  ['warning', ['HELD', 'UNCERTAIN', 'PAUSED', 'MISSED', 'REFUSED', 'OVERDUE', 'FLAGGED']],
  ['bad', ['FAILED', 'FAILING', 'DOWN']],
];

export const toneOf = (status: string): Tone =>
  statusesByTone.find(([, statuses]) => statuses.includes(status))?.[0] ?? 'neutral';

export function Status({ of, tone }: { of: string; tone?: Tone }): ReactNode {
  return <strong className={`govuk-tag tag--${tone ?? toneOf(of)}`}>{inWords(of)}</strong>;
}

export function Progress({ done, total, label }: { done: number; total: number; label: string }): ReactNode {
  return (
    <span className="progress">
      <progress value={done} max={total || 1} aria-label={label} />
      <span>
        {number(done)} of {number(total)}
      </span>
    </span>
  );
}

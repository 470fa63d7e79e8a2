import type { ReactNode } from 'react';
import { useMay } from '../api/session';
import { Empty, Panel } from './layout';

/** A panel whose children are not even fetched for someone who may not see personal data. */
export function PersonalPanel({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const may = useMay();
  return (
    <Panel title={title}>
      {may('PERSONAL_DATA_READ') ? children : <Empty>This is personal data, which your role cannot see.</Empty>}
    </Panel>
  );
}

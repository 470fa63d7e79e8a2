import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useLive } from '../../api/use-live';
import { ChoiceFilter, Filters, TextFilter, useFilter } from '../../components/filters';
import { Loaded, Panel } from '../../components/layout';
import { Status } from '../../components/status';
import { PagedTable, type Connection } from '../../components/table';
import { Time } from '../../components/time';
import { inWords, shortId } from '../../components/words';
import { graphql } from '../../generated';
import type { CaseRowFragment, CaseStatus } from '../../generated/graphql';
import { PlanChanged, usePlan } from './plan';

graphql(`
  fragment CaseRow on Case {
    id
    reference
    status
    companyNumber
    arrivedAt
    endedAt
    endReason
  }
`);

const Cases = graphql(`
  query Cases($id: ID!, $status: CaseStatus, $reference: String, $after: String) {
    cases(actionPlanId: $id, status: $status, reference: $reference, after: $after) {
      nodes {
        ...CaseRow
      }
      totalCount
      pageInfo {
        ...Paging
      }
    }
  }
`);

const STATUSES: CaseStatus[] = ['OPEN', 'COMPLETED', 'CLOSED'];

type Named = Pick<CaseRowFragment, 'id' | 'reference'>;

export const caseName = ({ id, reference }: Named): string => reference ?? shortId(id);
export const CaseLink = (named: Named): ReactNode => <Link to={`/plans/cases/${named.id}`}>{caseName(named)}</Link>;

export function CaseTable({
  page,
  empty,
  brief,
}: {
  page: Connection<CaseRowFragment>;
  empty: string;
  brief?: boolean;
}): ReactNode {
  return (
    <PagedTable
      page={page}
      noun="case"
      empty={empty}
      columns={[
        { name: 'Case', cell: (row) => <CaseLink {...row} /> },
        { name: 'Company', cell: ({ companyNumber }) => companyNumber },
        { name: 'Arrived', cell: ({ arrivedAt }) => <Time at={arrivedAt} /> },
        !brief && { name: 'Status', cell: ({ status }) => <Status of={status} /> },
        !brief && { name: 'Ended', cell: ({ endedAt }) => <Time at={endedAt} /> },
        !brief && { name: 'Because', cell: ({ endReason }) => endReason && inWords(endReason) },
      ]}
    />
  );
}

export function PlanCases(): ReactNode {
  const variables = {
    id: usePlan().id,
    status: useFilter<CaseStatus>('status'),
    reference: useFilter('reference'),
    after: useFilter('after'),
  };
  const live = useLive(Cases, variables, { on: [PlanChanged] });
  return (
    <Panel>
      <Filters>
        <ChoiceFilter name="status" of={STATUSES} />
        <TextFilter name="reference" label="Reference" />
      </Filters>
      <Loaded live={live}>{({ cases }) => <CaseTable page={cases} empty="No cases match." />}</Loaded>
    </Panel>
  );
}

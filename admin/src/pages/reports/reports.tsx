import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useLive } from '../../api/use-live';
import { ChoiceFilter, Filters, TextFilter, useFilter } from '../../components/filters';
import { Loaded, Page, Panel } from '../../components/layout';
import { Status } from '../../components/status';
import { PagedTable } from '../../components/table';
import { formatDay, Time } from '../../components/time';
import { graphql } from '../../generated';
import type { ReportRowFragment } from '../../generated/graphql';
import { MessagesChanged } from '../messages/messages';

graphql(`
  fragment ReportRow on Report {
    id
    reference
    companyName
    companyNumber
    startDate
    endDate
    filedAt
    archived
    superseded
    flags
    confirmation {
      id
      status
    }
  }
`);

const Reports = graphql(`
  query Reports($after: String, $search: String, $archived: Boolean, $flagged: Boolean) {
    reports(after: $after, search: $search, archived: $archived, flagged: $flagged) {
      nodes {
        ...ReportRow
      }
      totalCount
      pageInfo {
        ...Paging
      }
    }
  }
`);

const ReportsChanged = graphql(`
  subscription ReportsChanged {
    reportChanged {
      resync
    }
  }
`);

export const periodOf = ({ startDate, endDate }: ReportRowFragment): string =>
  `${formatDay(startDate)} to ${formatDay(endDate)}`;

export function ReportStatus({ archived, superseded, flags }: ReportRowFragment): ReactNode {
  return <Status of={archived ? 'ARCHIVED' : superseded ? 'SUPERSEDED' : flags.length > 0 ? 'FLAGGED' : 'PUBLISHED'} />;
}

export function ReportsPage(): ReactNode {
  const show = useFilter('show');
  const variables = {
    after: useFilter('after'),
    search: useFilter('search'),
    archived: show === 'ARCHIVED',
    flagged: show === 'FLAGGED' || null,
  };
  const live = useLive(Reports, variables, { on: [ReportsChanged, MessagesChanged] });
  return (
    <Page title="Reports" intro="What companies have filed, newest first, and whether each confirmation arrived.">
      <Panel>
        <Filters>
          <ChoiceFilter name="show" of={['FLAGGED', 'ARCHIVED']} all="Published" />
          <TextFilter name="search" label="Company or reference" />
        </Filters>
        <Loaded live={live}>
          {({ reports }) => (
            <PagedTable
              page={reports}
              noun="report"
              empty="No reports match."
              columns={[
                { name: 'Reference', cell: ({ id, reference }) => <Link to={`/reports/${id}`}>{reference}</Link> },
                {
                  name: 'Company',
                  cell: ({ companyName, companyNumber }) => (
                    <>
                      {companyName} <span className="quiet">{companyNumber}</span>
                    </>
                  ),
                },
                { name: 'Period', cell: periodOf },
                { name: 'Filed', cell: ({ filedAt }) => <Time at={filedAt} /> },
                { name: 'Status', cell: (report) => <ReportStatus {...report} /> },
                {
                  name: 'Confirmation',
                  cell: ({ confirmation }) => confirmation && <Status of={confirmation.status} />,
                },
              ]}
            />
          )}
        </Loaded>
      </Panel>
    </Page>
  );
}

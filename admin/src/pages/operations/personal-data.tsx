import { useState, type ReactNode } from 'react';
import { mutate } from '../../api/request';
import { useLive } from '../../api/use-live';
import { Action } from '../../components/action';
import { FieldGrid, Input } from '../../components/fields';
import { Form } from '../../components/form';
import { Loaded, Page, Panel } from '../../components/layout';
import { Table } from '../../components/table';
import { count, number } from '../../components/words';
import { graphql } from '../../generated';

const Held = graphql(`
  query PersonalDataHeld($email: String!) {
    personalDataHeld(email: $email) {
      kind
      count
      keptBecause
    }
  }
`);
const Erase = graphql(`
  mutation ErasePersonalData($email: String!) {
    personalDataErase(email: $email) {
      userErrors {
        ...Problem
      }
    }
  }
`);

function Holdings({ email }: { email: string }): ReactNode {
  const live = useLive(Held, { email });
  const erasable = live.data?.personalDataHeld.reduce(
    (sum, { count, keptBecause }) => sum + (keptBecause ? 0 : count),
    0,
  );
  const erase = erasable ? (
    <Action
      label="Erase"
      look="warning"
      needs="PERSONAL_DATA_ERASE"
      ask={{ title: `Erase what is held about ${email}?`, button: `Erase ${count(erasable, 'item')}`, warning: true }}
      run={() => mutate(Erase, { email }).then(() => 'Erased. Anything still listed has been kept.')}
    >
      <p>This cannot be undone. The audit log records that you did it, but not the address.</p>
    </Action>
  ) : null;
  return (
    <Panel title={`Held about ${email}`} actions={erase}>
      <Loaded live={live}>
        {({ personalDataHeld }) => (
          <Table
            rows={personalDataHeld.filter(({ count }) => count > 0)}
            empty="Nothing is held under this address."
            columns={[
              { name: 'Kind', cell: ({ kind }) => kind },
              { name: 'On erasure', cell: ({ keptBecause }) => (keptBecause ? `Kept: ${keptBecause}` : 'Erased') },
              { name: 'Items', kind: 'number', cell: ({ count }) => number(count) },
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}

/** The address is kept out of the URL, and so out of browser history and proxy logs. */
export function PersonalDataPage(): ReactNode {
  const [email, setEmail] = useState('');
  return (
    <Page title="Personal data" intro="Find what is held about one person, and erase it when they ask.">
      <Panel>
        <Form button="Find" needs="PERSONAL_DATA_ERASE" submit={async ({ text }) => setEmail(text('email'))}>
          <FieldGrid>
            <Input name="email" label="E-mail address" type="email" />
          </FieldGrid>
        </Form>
      </Panel>
      {email && <Holdings email={email} />}
    </Page>
  );
}

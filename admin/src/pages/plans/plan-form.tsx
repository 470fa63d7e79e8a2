import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { mutate } from '../../api/request';
import { Checkbox, FieldGrid, Input } from '../../components/fields';
import { Form, type Values } from '../../components/form';
import { Page, Panel } from '../../components/layout';
import { readRows, Repeater } from '../../components/repeater';
import { graphql } from '../../generated';
import type { ActionPlanCreateInput } from '../../generated/graphql';
import { usePlan, type Plan } from './plan';

const Create = graphql(`
  mutation CreatePlan($input: ActionPlanCreateInput!) {
    actionPlanCreate(input: $input) {
      actionPlan {
        id
      }
      userErrors {
        ...Problem
      }
    }
  }
`);
const Update = graphql(`
  mutation UpdatePlan($id: ID!, $input: ActionPlanUpdateInput!) {
    actionPlanUpdate(id: $id, input: $input) {
      userErrors {
        ...Problem
      }
    }
  }
`);

function inputOf(values: Values): ActionPlanCreateInput {
  const { text, optional, checked } = values;
  return {
    name: text('name'),
    description: optional('description') ?? text('name'),
    surveyName: optional('surveyName'),
    surveyRef: optional('surveyRef'),
    exerciseRef: optional('exerciseRef'),
    periodStart: optional('periodStart'),
    periodEnd: optional('periodEnd'),
    returnBy: optional('returnBy'),
    completesOnRecordSubmit: checked('completesOnRecordSubmit'),
    selectors: readRows(values, 'selectors', (row) => ({ name: text(`${row}name`), value: text(`${row}value`) })),
  };
}

function PlanFields({ plan }: { plan?: Plan }): ReactNode {
  return (
    <>
      <Input name="name" label="Name" initial={plan?.name} />
      <Input name="description" label="Description (optional)" initial={plan?.description} />
      <h2>For letters, e-mails and file names (optional)</h2>
      <FieldGrid>
        <Input name="surveyName" label="Survey name" initial={plan?.surveyName} />
        <Input name="returnBy" label="Return by" type="date" initial={plan?.returnBy} />
        <Input name="surveyRef" label="Survey reference" initial={plan?.surveyRef} />
        <Input name="exerciseRef" label="Exercise reference" initial={plan?.exerciseRef} />
      </FieldGrid>
      <h2>What counts as an answer (optional)</h2>
      <FieldGrid>
        <Input name="periodStart" label="A report that ends from" type="date" initial={plan?.periodStart} />
        <Input name="periodEnd" label="Up to" type="date" initial={plan?.periodEnd} />
      </FieldGrid>
      <Checkbox
        name="completesOnRecordSubmit"
        label="Submitting the saved record that a case names"
        defaultChecked={plan?.completesOnRecordSubmit ?? true}
      />
      <Repeater
        name="selectors"
        legend="Selectors (optional)"
        noun="selector"
        hint="Names and values by which other services find this plan."
        initial={plan?.selectors ?? []}
      >
        {(row, selector) => (
          <>
            <Input name={`${row}name`} label="Selector" initial={selector?.name} />
            <Input name={`${row}value`} label="Value" initial={selector?.value} />
          </>
        )}
      </Repeater>
    </>
  );
}

export function NewPlanPage(): ReactNode {
  const navigate = useNavigate();
  async function create(values: Values): Promise<string> {
    const { actionPlan } = await mutate(Create, { input: inputOf(values) });
    await navigate(`/plans/${actionPlan?.id}/upload`);
    return 'Plan created. Add its cases, then its rules.';
  }
  return (
    <Page title="New plan" parent={{ to: '/plans', label: 'Plans' }}>
      <Panel>
        <Form button="Create plan" needs="PLANS_WRITE" submit={create}>
          <PlanFields />
        </Form>
      </Panel>
    </Page>
  );
}

export function PlanSettings(): ReactNode {
  const plan = usePlan();
  const save = (values: Values): Promise<string> =>
    mutate(Update, { id: plan.id, input: inputOf(values) }).then(() => 'Plan saved.');
  return (
    <Panel>
      <Form button="Save plan" needs="PLANS_WRITE" submit={save}>
        <PlanFields plan={plan} />
      </Form>
    </Panel>
  );
}

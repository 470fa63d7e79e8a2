import { DateTime } from 'luxon';
import { useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { mutate, Refused, request } from '../../api/request';
import { useLive } from '../../api/use-live';
import { Checkbox, FieldGrid, Input, Select } from '../../components/fields';
import { useFilter } from '../../components/filters';
import { Form, Values } from '../../components/form';
import { Columns, Empty, Loaded, Panel } from '../../components/layout';
import { formatTime } from '../../components/time';
import { count, inWords } from '../../components/words';
import { graphql } from '../../generated';
import type { CaseFilterInput, RuleQuery } from '../../generated/graphql';
import { CaseTable } from './cases';
import { FilterFields, readFilters } from './filters';
import { usePlan } from './plan';

const Choices = graphql(`
  query RuleChoices($planId: ID!) {
    actionTypes {
      name
      description
      handler
    }
    filterFields
    actionPlan(id: $planId) {
      attributeNames
    }
  }
`);

const Preview = graphql(`
  query RulePreview($planId: ID!, $filters: [CaseFilterInput!]!, $after: String) {
    actionRulePreview(actionPlanId: $planId, filters: $filters, first: 10, after: $after) {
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

const Create = graphql(`
  mutation CreateRule($planId: ID!, $input: ActionRuleCreateInput!) {
    actionRuleCreate(actionPlanId: $planId, input: $input) {
      actionRule {
        id
      }
      userErrors {
        ...Problem
      }
    }
  }
`);
const Update = graphql(`
  mutation UpdateRule($id: ID!, $input: ActionRuleUpdateInput!) {
    actionRuleUpdate(id: $id, input: $input) {
      actionRule {
        id
      }
      userErrors {
        ...Problem
      }
    }
  }
`);

type Rule = NonNullable<RuleQuery['actionRule']>;

const PRIORITIES = [['1', '1 (highest)'], '2', '3', '4', ['5', '5 (lowest)']] as const;
const asTyped = (at: string): string => formatTime(at, "yyyy-MM-dd'T'HH:mm");

function Recipients({ planId, filters }: { planId: string; filters: CaseFilterInput[] }): ReactNode {
  const live = useLive(Preview, { planId, filters, after: useFilter('after') });
  return (
    <Loaded live={live}>
      {({ actionRulePreview }) => (
        <CaseTable brief page={actionRulePreview} empty="No open case meets these filters." />
      )}
    </Loaded>
  );
}

export function RuleForm({ planId, rule }: { planId: string; rule?: Rule }): ReactNode {
  const navigate = useNavigate();
  const choices = useLive(Choices, { planId });
  const [previewed, setPreviewed] = useState<CaseFilterInput[]>();
  const [dueAtOnce, setDueAtOnce] = useState(false);

  /** Undefined if it is unchanged, since any new time schedules a rule afresh. */
  function newTime({ text }: Values): DateTime | undefined {
    return rule && text('triggerAt') === asTyped(rule.triggerAt) ? undefined : DateTime.fromISO(text('triggerAt'));
  }
  const isDue = (values: Values): boolean => Number(newTime(values)) <= Date.now();

  async function save(values: Values): Promise<string> {
    const { text, optional, checked } = values;
    const filters = readFilters(values);
    const triggerAt = newTime(values)?.toISO();
    if (triggerAt === null) throw new Refused([{ field: ['triggerAt'], message: 'Enter a date and a time' }]);
    if (isDue(values) && !checked('atOnce')) {
      const { totalCount } = (await request(Preview, { planId, filters })).actionRulePreview;
      setDueAtOnce(true);
      const message = `That time has passed, so saving may contact ${count(totalCount, 'case')} at once. Tick the box to confirm.`;
      throw new Refused([{ field: ['atOnce'], message }]);
    }
    const input = {
      name: text('name'),
      description: optional('description') ?? text('name'),
      actionType: text('actionType'),
      priority: Number(text('priority')),
      filters,
    };
    const { actionRule } = rule
      ? await mutate(Update, { id: rule.id, input: { ...input, triggerAt } })
      : await mutate(Create, { planId, input: { ...input, triggerAt: triggerAt ?? '' } });
    await navigate(`/plans/rules/${actionRule?.id}`);
    return 'Rule saved.';
  }

  const previewButton = (
    <button
      type="button"
      className="govuk-button govuk-button--secondary"
      onClick={({ currentTarget }) => setPreviewed(readFilters(Values.of(currentTarget.form!)))}
    >
      Preview recipients
    </button>
  );

  return (
    <Columns>
      <Panel title={rule ? 'Edit the rule' : 'New rule'}>
        <Loaded live={choices}>
          {({ actionTypes, filterFields, actionPlan }) => (
            <Form button="Save rule" needs="PLANS_WRITE" submit={save} otherButtons={previewButton}>
              <Input name="name" label="Name" initial={rule?.name} />
              <Input name="description" label="Description (optional)" initial={rule?.description} />
              <Select
                name="actionType"
                label="What to send"
                initial={rule?.actionType.name}
                options={[
                  ['', 'Choose an action type'],
                  ...actionTypes.map(
                    ({ name, description, handler }) =>
                      [name, `${name}: ${description} (${inWords(handler)})`] as const,
                  ),
                ]}
              />
              <FieldGrid>
                <Input name="triggerAt" label="When" type="datetime-local" initial={rule && asTyped(rule.triggerAt)} />
                <Select name="priority" label="Priority" options={PRIORITIES} initial={rule?.priority ?? 3} />
              </FieldGrid>
              <FilterFields
                initial={rule?.filters ?? []}
                fields={[...filterFields, ...(actionPlan?.attributeNames ?? [])]}
              />
              {dueAtOnce && <Checkbox name="atOnce" label="Contact them as soon as the rule is saved" />}
            </Form>
          )}
        </Loaded>
      </Panel>
      <Panel title="Recipients">
        {previewed ? (
          <Recipients planId={planId} filters={previewed} />
        ) : (
          <Empty>Choose “Preview recipients” to see who would be contacted now.</Empty>
        )}
      </Panel>
    </Columns>
  );
}

export const NewRule = (): ReactNode => <RuleForm planId={usePlan().id} />;

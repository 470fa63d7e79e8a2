import { Ctx, FieldResolver, ID, Resolver, Root } from 'type-graphql';
import { ADDRESS_FIELDS, CONTACT_FIELDS, pickDetails } from '../../domain/plans/cases/fields.js';
import type { Case as CaseRow } from '../../entities/plans/cases.js';
import { Allow } from '../../schema/allow.js';
import { Action } from '../../schema/plans/actions.js';
import { CaseAddress, CaseContact } from '../../schema/plans/case-details.js';
import { Case, CaseOrigin, TimelineEntry } from '../../schema/plans/cases.js';
import { ActionPlan } from '../../schema/plans/plans.js';
import { JsonScalar } from '../../schema/scalars.js';
import type { Context } from '../context.js';

type Text = string | null | undefined;

const ifGiven = { nullable: true, description: 'Null if it has none.' };

@Resolver(() => Case)
export class CaseFieldResolver {
  @FieldResolver(() => ActionPlan)
  actionPlan(@Root() { planId }: CaseRow, @Ctx() { docket }: Context): Promise<ActionPlan | null> {
    return docket.plans.plans.find(planId);
  }

  @FieldResolver(() => CaseOrigin, { nullable: true, description: 'Null for a self-contained case.' })
  async origin(@Root() row: CaseRow, @Ctx() { docket }: Context): Promise<CaseOrigin | null> {
    const exercise = row.exerciseId ? await docket.plans.upstreamSync.findExercise(row.exerciseId) : null;
    return exercise && { ...row, exerciseId: exercise.id, startsAt: exercise.starts_at, endsAt: exercise.ends_at };
  }

  @FieldResolver(() => String, { nullable: true, description: "Null if it uses its plan's." })
  surveyRef(@Root() { details }: CaseRow): Text {
    return details.surveyRef;
  }

  @FieldResolver(() => String, { nullable: true, description: "Null if it uses its plan's." })
  exerciseRef(@Root() { details }: CaseRow): Text {
    return details.exerciseRef;
  }

  @FieldResolver(() => String, ifGiven)
  companyNumber(@Root() { details }: CaseRow): Text {
    return details.companyNumber;
  }

  @FieldResolver(() => String, ifGiven)
  recordTable(@Root() { details }: CaseRow): Text {
    return details.recordTable;
  }

  @Allow('PERSONAL_DATA_READ')
  @FieldResolver(() => ID, ifGiven)
  recordKey(@Root() { details }: CaseRow): Text {
    return details.recordKey;
  }

  @Allow('PERSONAL_DATA_READ')
  @FieldResolver(() => String, ifGiven)
  accessCode(@Root() { details }: CaseRow): Text {
    return details.accessCode;
  }

  @Allow('PERSONAL_DATA_READ')
  @FieldResolver(() => CaseContact, ifGiven)
  contact(@Root() { details }: CaseRow): CaseContact | undefined {
    return pickDetails(details, CONTACT_FIELDS);
  }

  @Allow('PERSONAL_DATA_READ')
  @FieldResolver(() => CaseAddress, ifGiven)
  address(@Root() { details }: CaseRow): CaseAddress | undefined {
    return pickDetails(details, ADDRESS_FIELDS);
  }

  @Allow('PERSONAL_DATA_READ')
  @FieldResolver(() => JsonScalar, { nullable: true, description: 'Text by name.' })
  attributes(@Root() { attributes }: CaseRow): object {
    return attributes;
  }

  @FieldResolver(() => [Action], { description: 'Newest first.' })
  actions(@Root() { id }: CaseRow, @Ctx() { docket }: Context): Promise<Action[]> {
    return docket.plans.actions.ofCase(id);
  }

  @FieldResolver(() => [TimelineEntry], {
    description: 'Each action, letter, file, e-mail, receipt and filing, oldest first.',
  })
  timeline(@Root() row: CaseRow, @Ctx() { docket }: Context): Promise<TimelineEntry[]> {
    return docket.plans.timelines.of(row);
  }
}

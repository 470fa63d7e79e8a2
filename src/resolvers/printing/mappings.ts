import { Arg, Ctx, FieldResolver, Mutation, Query, Resolver, Root } from 'type-graphql';
import type { TemplateMappingRow } from '../../entities/printing.js';
import { Allow } from '../../schema/allow.js';
import { Payload } from '../../schema/payload.js';
import {
  Template,
  TemplateMapping,
  TemplateMappingInput,
  TemplateMappingPayload,
} from '../../schema/printing/templates.js';
import type { Context } from '../context.js';

@Resolver(() => TemplateMapping)
export class TemplateMappingResolver {
  @Allow('PRINTING_READ', 'TEMPLATES_WRITE')
  @Query(() => [TemplateMapping], { description: 'By action type.' })
  templateMappings(@Ctx() { docket }: Context): Promise<TemplateMapping[]> {
    return docket.printing.mappings.list();
  }

  @Allow('PRINTING_READ', 'TEMPLATES_WRITE')
  @Query(() => TemplateMapping, { nullable: true })
  templateMapping(
    @Arg('actionType', () => String) actionType: string,
    @Ctx() { docket }: Context,
  ): Promise<TemplateMapping | null> {
    return docket.printing.mappings.find(actionType);
  }

  @FieldResolver(() => Template)
  template(@Root() { templateName }: TemplateMappingRow, @Ctx() { docket }: Context): Promise<Template | null> {
    return docket.printing.templates.find(templateName);
  }

  @Allow('TEMPLATES_WRITE')
  @Mutation(() => TemplateMappingPayload, { description: 'Also releases the letters that were held for want of it.' })
  async templateMappingSet(
    @Arg('actionType', () => String) actionType: string,
    @Arg('input', () => TemplateMappingInput) input: TemplateMappingInput,
    @Ctx() { docket }: Context,
  ): Promise<TemplateMappingPayload> {
    return { templateMapping: await docket.printing.mappings.set(actionType, input) };
  }

  @Allow('TEMPLATES_WRITE')
  @Mutation(() => Payload, { description: 'Later exports hold letters of this type.' })
  templateMappingRemove(
    @Arg('actionType', () => String) actionType: string,
    @Ctx() { docket }: Context,
  ): Promise<void> {
    return docket.printing.mappings.remove(actionType);
  }
}

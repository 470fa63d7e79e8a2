import { Arg, Ctx, Mutation, Query, Resolver } from 'type-graphql';
import { Allow } from '../schema/allow.js';
import { Payload } from '../schema/payload.js';
import { Holding, PersonalDataErasePayload, RestoreHold } from '../schema/safeguards.js';
import type { Context } from './context.js';

@Resolver()
export class SafeguardsResolver {
  @Allow('PERSONAL_DATA_ERASE')
  @Query(() => [Holding], { description: 'What is held under an e-mail address, in any letter case.' })
  personalDataHeld(@Arg('email', () => String) email: string, @Ctx() { docket, actor }: Context): Promise<Holding[]> {
    return docket.operations.erasure.holdings(actor, email);
  }

  @Allow('PERSONAL_DATA_ERASE')
  @Mutation(() => PersonalDataErasePayload, {
    description: 'It cannot be undone. The audit log does not keep the address.',
  })
  async personalDataErase(
    @Arg('email', () => String) email: string,
    @Ctx() { docket, actor }: Context,
  ): Promise<PersonalDataErasePayload> {
    return { remaining: await docket.operations.erasure.erase(actor, email) };
  }

  @Allow('OPERATIONS_READ')
  @Query(() => RestoreHold, {
    nullable: true,
    description: 'Null unless the database was restored and is yet to be checked.',
  })
  restoreHold(@Ctx() { docket }: Context): Promise<RestoreHold | null> {
    return docket.operations.restoreHold.find();
  }

  @Allow('RESTORE_RELEASE')
  @Mutation(() => Payload, { description: 'Lets sending and deletion go on after a restore.' })
  restoreHoldRelease(@Ctx() { docket }: Context): Promise<void> {
    return docket.operations.restoreHold.release();
  }
}

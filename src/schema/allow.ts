import 'reflect-metadata';
import { Extensions } from 'type-graphql';
import type { Permission } from '../domain/access/permissions.js';

/** The caller needs any one of these. Every root field declares this or `Public`; any other field may. */
export const Allow = (...permissions: [Permission, ...Permission[]]): MethodDecorator & PropertyDecorator =>
  Extensions({ access: permissions });

/** Anyone may ask. The domain may still refuse. */
export const Public = (): MethodDecorator & PropertyDecorator => Extensions({ access: 'public' });

/** Marks a mutation as everyday traffic, which goes in the audit log only when staff do it. */
export const Routine = (): MethodDecorator & PropertyDecorator => Extensions({ routine: true });

import { MessageResolver } from './message.js';
import { MessageSendingResolver } from './sending.js';

export const messagesResolvers = [MessageResolver, MessageSendingResolver];

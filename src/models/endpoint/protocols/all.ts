import { chat } from './chat';
import { messages } from './messages';
import { responses } from './responses';

export const PROTOCOLS = { chat, responses, messages };

export type ProtocolName = keyof typeof PROTOCOLS;

export const PROTOCOL_NAMES = Object.keys(PROTOCOLS) as ProtocolName[];

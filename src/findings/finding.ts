/** Something that is green here, but that would not do what it seems to in the real agent. */
export interface Finding {
  id: string;
  /** Only a fault makes a command red. */
  level: 'fault' | 'advice';
  hook: string;
  case?: string;
  message: string;
  fix: string;
}

/** A place in one of the user's files. */
export interface Location {
  file: string;
  line?: number;
  column?: number;
}

/** A fault that the user can mend. It is shown as a message and a hint, never as a stack trace. */
export class UserError extends Error {
  override readonly name = 'UserError';
  readonly location: Location | undefined;
  readonly hint: string | undefined;

  constructor(message: string, details: { location?: Location; hint?: string } = {}) {
    const { location, hint } = details;
    const place = location && [location.file, location.line, location.column].filter(Boolean).join(':');
    super(place ? `${place}: ${message}` : message);
    this.location = location;
    this.hint = hint;
  }
}

/** The user error behind a thrown value. A failed system call is one too; anything else is a bug, and is thrown on. */
export function asUserError(error: unknown): UserError {
  if (error instanceof UserError) return error;
  if (error instanceof Error && 'syscall' in error) return new UserError(error.message);
  throw error;
}

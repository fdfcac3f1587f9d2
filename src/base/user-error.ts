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
    super(location?.file ? `${describeLocation(location)}: ${message}` : message);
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

/** What `work` gives, or undefined if it meets a fault of the user's. */
export function unlessUserError<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    asUserError(error);
    return undefined;
  }
}

export function describeLocation({ file, line, column }: Location): string {
  return [file, line, column].filter(Boolean).join(':');
}

/** An error's message, without the place that starts it. */
export function causeOf({ message, location }: UserError): string {
  return location?.file ? message.slice(describeLocation(location).length + 2) : message;
}

/** Runs `work`, and gives its user error this place. */
export async function located<T>(location: () => Location, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const { message, hint } = asUserError(error);
    throw new UserError(message, { location: location(), hint });
  }
}

/** One of Notify's error replies. The stand-in's checks throw these. */
export class NotifyError extends Error {
  constructor(
    readonly status: number,
    readonly type: string,
    message: string,
  ) {
    super(message);
  }

  get body(): object {
    return { status_code: this.status, errors: [{ error: this.type, message: this.message }] };
  }
}

export const invalid = (message: string): NotifyError => new NotifyError(400, 'ValidationError', message);

export const badRequest = (message: string): NotifyError => new NotifyError(400, 'BadRequestError', message);

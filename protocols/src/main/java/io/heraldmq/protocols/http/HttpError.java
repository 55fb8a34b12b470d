package io.heraldmq.protocols.http;

/** Refuses a request. The client gets the message as plain text. */
public final class HttpError extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;

  public HttpError(int status, String message) {
    super(message, null, false, false);
    this.status = status;
  }

  public int status() {
    return status;
  }

  Response toResponse() {
    Response response = Response.text(status, getMessage() + "\n");
    return status == 401
        ? response.header("WWW-Authenticate", "Basic realm=\"Herald\", charset=\"UTF-8\"")
        : response;
  }
}

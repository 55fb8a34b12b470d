package io.heraldmq.openwire;

/** The answer to a command that asked for one. */
public sealed interface Reply extends Command
    permits DataArrayResponse, DataResponse, ExceptionResponse, IntegerResponse, Response {
  /** The ID of the command that it answers. */
  int correlationId();
}

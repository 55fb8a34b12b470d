package io.heraldmq.cli.operate;

/** The exit codes, which mean the same for every command here. */
enum Exit {
  DONE(0),
  FAILED(1),
  USAGE(2),
  NEEDS_ATTENTION(3),
  NO_BROKER(4),
  NOT_ALLOWED(5),
  NOT_FOUND(6);

  final int code;

  Exit(int code) {
    this.code = code;
  }

  static Exit attentionIf(boolean trouble) {
    return trouble ? NEEDS_ATTENTION : DONE;
  }
}

package io.heraldmq.benchmarks;

/** The broker did something wrong, so its figures do not count. */
final class FailedCheck extends RuntimeException {
  private static final long serialVersionUID = 1;

  FailedCheck(String reason) {
    super(reason);
  }
}

package io.heraldmq.cli.operate;

import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Says how far long work has come. Short work ends before it says anything. */
final class Meter {
  private final Shell shell;
  private final long intervalNanos;
  private long lastNanos = System.nanoTime();

  Meter(Shell shell) {
    this.shell = shell;
    intervalNanos = TimeUnit.MILLISECONDS.toNanos(shell.hasTerminal() ? 400 : 5_000);
  }

  void show(Supplier<String> progress) {
    long nowNanos = System.nanoTime();
    if (nowNanos - lastNanos >= intervalNanos) {
      lastNanos = nowNanos;
      shell.noteInPassing(progress.get());
    }
  }
}

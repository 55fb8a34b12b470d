package io.heraldmq.conformance.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The {@code herald} command in a process of its own, for a scenario that interrupts it. */
public final class RunningCommand implements AutoCloseable {
  private final ChildJvm process;

  public RunningCommand(Path folder, List<String> arguments) throws IOException {
    process = ChildJvm.command(arguments, List.of(), Files.createTempFile(folder, "output", ""));
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** As kill -9. */
  @Override
  public void close() throws InterruptedException {
    process.discard();
  }
}

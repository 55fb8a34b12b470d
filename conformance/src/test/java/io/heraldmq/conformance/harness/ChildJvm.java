package io.heraldmq.conformance.harness;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A broker in a process of its own, which ends with this JVM at the latest. */
public final class ChildJvm implements Run {
  // Scenarios check behaviour, not speed, so these make for a quick start and a small process.
  private static final List<String> OPTIONS =
      List.of(
          "-Xmx512m", "-XX:+ExitOnOutOfMemoryError", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
  private static final int STOP_SECONDS = 30;

  private final Process process;

  private ChildJvm(
      List<String> wrapper, List<String> options, String classPath, List<String> program, Path log)
      throws IOException {
    List<String> command = new ArrayList<>(wrapper);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(OPTIONS);
    command.addAll(options);
    command.addAll(List.of("-cp", classPath, Tether.class.getName()));
    command.addAll(program);
    process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(log.toFile()))
            .start();
  }

  static ChildJvm herald(Path config, String httpAddress, List<String> options, Path log)
      throws IOException {
    return command(
        List.of("start", "--http", httpAddress, "--config", config.toString()), options, log);
  }

  /** The wrapper is a command, such as {@code ip netns exec NAME}, that becomes the JVM. */
  public static ChildJvm heraldUnder(List<String> wrapper, Path config, Path log)
      throws IOException {
    return command(
        wrapper,
        List.of("start", "--http", "none", "--config", config.toString()),
        List.of("-Xmx256m"),
        log);
  }

  static ChildJvm command(List<String> arguments, List<String> options, Path log)
      throws IOException {
    return command(List.of(), arguments, options, log);
  }

  /** Herald with the libraries that it ships with, and so without ActiveMQ's. */
  private static ChildJvm command(
      List<String> wrapper, List<String> arguments, List<String> options, Path log)
      throws IOException {
    String classPath =
        Files.readString(Path.of("target", "herald.classpath"))
            + File.pathSeparator
            + Path.of("target", "test-classes");
    List<String> program = new ArrayList<>(List.of("io.heraldmq.cli.Herald"));
    program.addAll(arguments);
    return new ChildJvm(wrapper, options, classPath, program, log);
  }

  static ChildJvm classic(Path config, List<String> options, Path log) throws IOException {
    var program = List.of(StartClassic.class.getName(), config.toString());
    String classPath =
        System.getProperty("java.class.path") + File.pathSeparator + "target/classic/*";
    return new ChildJvm(List.of(), options, classPath, program, log);
  }

  int awaitExit() throws InterruptedException {
    if (!process.waitFor(STOP_SECONDS, TimeUnit.SECONDS)) {
      discard();
      throw new AssertionError("The command was still running after " + STOP_SECONDS + " s");
    }
    return process.exitValue();
  }

  public long pid() {
    return process.pid();
  }

  @Override
  public boolean isAlive() {
    return process.isAlive();
  }

  @Override
  public void stop() throws InterruptedException {
    // Process.destroy would also close the child's input, and its Tether would then halt it.
    process.toHandle().destroy();
    if (!process.waitFor(STOP_SECONDS, TimeUnit.SECONDS)) {
      throw new AssertionError("The broker outlived SIGTERM by " + STOP_SECONDS + " s");
    }
  }

  /** As kill -9. */
  @Override
  public void discard() throws InterruptedException {
    process.destroyForcibly().waitFor();
  }
}

package io.heraldmq.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** What Linux tells about processes and files. */
final class Machine {
  /** Clock ticks since boot, over all cores. */
  record Ticks(long busy, long total) {}

  static Ticks ticks() throws IOException {
    String line = Files.readAllLines(Path.of("/proc/stat")).get(0);
    long[] columns =
        Arrays.stream(line.split(" +")).skip(1).limit(8).mapToLong(Long::parseLong).toArray();
    long total = Arrays.stream(columns).sum();
    long idle = columns[3];
    long awaitingDisk = columns[4];
    return new Ticks(total - idle - awaitingDisk, total);
  }

  static long cpuNanos(ProcessHandle process) {
    return process.info().totalCpuDuration().orElse(Duration.ZERO).toNanos();
  }

  /** The part of a JVM's CPU time that its just-in-time compilers took. */
  static long compilerNanos(ProcessHandle process) {
    long nanos = 0;
    File[] threads = new File("/proc/" + process.pid() + "/task").listFiles();
    for (File thread : threads == null ? new File[0] : threads) {
      try {
        if (Files.readString(thread.toPath().resolve("comm")).contains("CompilerThre")) {
          String times = Files.readString(thread.toPath().resolve("schedstat"));
          nanos += Long.parseLong(times.split(" ", 2)[0]);
        }
      } catch (IOException alreadyEnded) {
        // Threads come and go.
      }
    }
    return nanos;
  }

  /** A number from the process's status file, such as Threads or VmRSS (in KB). */
  static long status(ProcessHandle process, String field) {
    return field(process, "status", field);
  }

  /** What it has sent towards the disk, in whole pages. */
  static long writtenBytes(ProcessHandle process) {
    return field(process, "io", "write_bytes");
  }

  private static long field(ProcessHandle process, String file, String field) {
    try (var lines = Files.lines(Path.of("/proc/" + process.pid(), file))) {
      return lines
          .filter(line -> line.startsWith(field + ":"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    } catch (IOException | UncheckedIOException alreadyEnded) {
      return 0;
    }
  }

  /** Blocks in use, so a sparse file counts for what it holds. */
  static double diskMegabytes(Path folder) throws IOException {
    Process du = new ProcessBuilder("du", "-sk", folder.toString()).start();
    return Long.parseLong(new String(du.getInputStream().readAllBytes(), UTF_8).split("\t", 2)[0])
        / 1024.0;
  }

  static void kill(Stream<ProcessHandle> processes) {
    List<ProcessHandle> all = processes.toList();
    all.forEach(ProcessHandle::destroyForcibly);
    all.forEach(process -> process.onExit().completeOnTimeout(null, 10, TimeUnit.SECONDS).join());
  }

  static void delete(Path folder) {
    if (Files.exists(folder)) {
      try (var files = Files.walk(folder)) {
        files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}

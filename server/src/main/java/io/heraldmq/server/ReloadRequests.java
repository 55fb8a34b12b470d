package io.heraldmq.server;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * Carries {@code herald reload} to a broker and the outcome back, as files in the store's folder.
 * So it takes no port, and only those who may write there can ask.
 */
public final class ReloadRequests {
  private static final String PREFIX = "reload-";
  private static final String REQUEST = ".request";
  private static final long POLL_MILLIS = 50;

  private final Path folder;

  public ReloadRequests(Path folder) {
    this.folder = folder;
  }

  /** Empty if no broker answered in time. */
  public Optional<ReloadOutcome> ask(Duration patience) throws IOException, InterruptedException {
    Path request = Files.createFile(folder.resolve(PREFIX + UUID.randomUUID() + REQUEST));
    // Even after Ctrl-C, a request must not lie in wait for a later broker.
    request.toFile().deleteOnExit();
    Path answer = beside(request, ".answer");
    try {
      for (long waited = 0; waited < patience.toMillis(); waited += POLL_MILLIS) {
        Thread.sleep(POLL_MILLIS);
        if (Files.exists(answer)) {
          String[] parts = Files.readString(answer).split("\n", 2);
          return Optional.of(new ReloadOutcome(ReloadOutcome.Kind.valueOf(parts[0]), parts[1]));
        }
      }
      return Optional.empty();
    } finally {
      Files.deleteIfExists(request);
      Files.deleteIfExists(answer);
    }
  }

  List<Path> waiting() throws IOException {
    List<Path> requests = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, PREFIX + "*" + REQUEST)) {
      files.forEach(requests::add);
    } catch (NoSuchFileException brokerKeepsNothing) {
      return List.of();
    } catch (DirectoryIteratorException e) {
      throw new IOException(e.getCause());
    }
    return requests;
  }

  void answer(Path request, ReloadOutcome outcome) throws IOException {
    if (Files.deleteIfExists(request)) {
      Path draft =
          Files.writeString(beside(request, ".part"), outcome.kind() + "\n" + outcome.text());
      Files.move(draft, beside(request, ".answer"), StandardCopyOption.ATOMIC_MOVE);
    }
  }

  private static Path beside(Path request, String suffix) {
    return request.resolveSibling(request.getFileName().toString().replace(REQUEST, suffix));
  }
}

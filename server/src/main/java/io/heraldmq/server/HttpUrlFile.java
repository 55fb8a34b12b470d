package io.heraldmq.server;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** Tells the command line where the broker that has a store folder answers HTTP. */
public final class HttpUrlFile {
  private final Path file;

  public HttpUrlFile(Path storeFolder) {
    file = storeFolder.resolve("http-url");
  }

  /** A broker that was killed leaves its URL behind. */
  public Optional<String> read() throws IOException {
    try {
      return Optional.of(Files.readString(file).strip());
    } catch (NoSuchFileException none) {
      return Optional.empty();
    }
  }

  public void write(String url) throws IOException {
    Path draft = Files.writeString(file.resolveSibling("http-url.new"), url + "\n");
    Files.move(draft, file, ATOMIC_MOVE);
  }

  public void delete() throws IOException {
    Files.deleteIfExists(file);
  }
}

package io.heraldmq.server.config.tree;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads a config file whole, up to a size well above any real one. */
public final class SmallFile {
  private static final int MAX_MEGABYTES = 4;

  private SmallFile() {}

  public static byte[] read(InputStream in) throws IOException, BadFileException {
    byte[] bytes = in.readNBytes(MAX_MEGABYTES << 20);
    if (in.read() >= 0) {
      throw new BadFileException(0, "the file is larger than " + MAX_MEGABYTES + " MB");
    }
    return bytes;
  }

  public static byte[] read(Path file) throws BadFileException {
    try (InputStream in = Files.newInputStream(file)) {
      return read(in);
    } catch (NoSuchFileException e) {
      throw new BadFileException(0, "no such file");
    } catch (AccessDeniedException e) {
      throw new BadFileException(0, "no permission to read the file");
    } catch (IOException e) {
      throw new BadFileException(0, "cannot read the file: " + e.getMessage());
    }
  }
}

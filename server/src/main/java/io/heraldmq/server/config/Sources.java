package io.heraldmq.server.config;

import io.heraldmq.server.config.tree.BadFileException;
import io.heraldmq.server.config.tree.BadValueException;
import io.heraldmq.server.config.tree.SmallFile;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Opens the files of one reading of a config, and remembers what each of them held. */
public final class Sources {
  private static final String SAVE_AGAIN = "save it in that encoding";

  // A byte order mark, as it reads in UTF-8 and in ISO 8859-1.
  private static final Pattern MARK = Pattern.compile("^(\\x{FEFF}|\\xEF\\xBB\\xBF)");

  /** Null for a file that could not be read. */
  private final Map<Path, byte @Nullable []> contents = new LinkedHashMap<>();

  private final Set<Path> propertyFiles = new LinkedHashSet<>();
  private final Set<Path> keyStores = new LinkedHashSet<>();
  private final Map<Path, Set<String>> placeholderNames = new LinkedHashMap<>();

  /** Whether any of the files now holds something else. */
  public boolean haveChanged() {
    return contents.entrySet().stream()
        .anyMatch(entry -> !Arrays.equals(entry.getValue(), contentNow(entry.getKey())));
  }

  /**
   * A sign that a file was read while half-written. Cut short, XML and {@code login.config} fail to
   * parse, but a property file merely gives a shorter password, or leaves one to its default.
   */
  public Optional<String> signOfUnfinishedFile(Sources inForce) {
    for (Path file : propertyFiles) {
      byte[] bytes = contents.get(file);
      if (bytes != null && differs(file, inForce) && !endsWithLineBreak(bytes)) {
        return Optional.of(file + " does not end with a line break");
      }
    }
    return placeholderNames.entrySet().stream()
        .filter(
            now ->
                !now.getValue()
                    .containsAll(inForce.placeholderNames.getOrDefault(now.getKey(), Set.of())))
        .findFirst()
        .map(now -> now.getKey() + " has lost a property");
  }

  Set<Path> keyStores() {
    return keyStores;
  }

  boolean differs(Path file, Sources other) {
    return !Arrays.equals(contents.get(file), other.contents.get(file));
  }

  byte[] read(Path file) throws BadFileException {
    byte[] bytes = contents.get(file);
    if (bytes == null) {
      contents.put(file, null);
      bytes = SmallFile.read(file);
      // A pipe cannot be read a second time, and so counts as a file that never changes.
      contents.put(file, Files.isRegularFile(file) ? bytes : null);
    }
    return bytes;
  }

  /** This and the following throw a {@link BadValueException} that names the file. */
  byte[] keyStore(Path file) {
    keyStores.add(file);
    return named(file);
  }

  String text(Path file, Charset charset) {
    return text(file, charset, SAVE_AGAIN);
  }

  private String text(Path file, Charset charset, String advice) {
    String text = new String(named(file), charset);
    if (text.indexOf(0) >= 0) {
      throw new BadValueException(file + " is not " + charset + " text; " + advice);
    }
    return MARK.matcher(text).replaceFirst("");
  }

  Map<String, String> properties(Path file, Charset charset) {
    return properties(file, charset, SAVE_AGAIN);
  }

  private Map<String, String> properties(Path file, Charset charset, String advice) {
    propertyFiles.add(file);
    var properties = new Properties();
    try {
      properties.load(new StringReader(text(file, charset, advice)));
    } catch (IOException | IllegalArgumentException e) {
      throw new BadValueException(file + ": " + e.getMessage());
    }
    Map<String, String> found = new HashMap<>();
    properties.forEach((key, value) -> found.put((String) key, (String) value));
    return found;
  }

  /** The values that a property file has for placeholders. Empty if the file is absent. */
  Optional<Map<String, String>> placeholders(Path file, Charset charset) {
    if (Files.notExists(file)) {
      contents.put(file, null);
      placeholderNames.put(file, Set.of());
      return Optional.empty();
    }
    Map<String, String> found = properties(file, charset, "set fileEncoding");
    placeholderNames.put(file, found.keySet());
    return Optional.of(found);
  }

  private byte[] named(Path file) {
    try {
      return read(file);
    } catch (BadFileException e) {
      throw new BadValueException(file + ": " + e.getMessage());
    }
  }

  private static byte @Nullable [] contentNow(Path file) {
    try {
      return Files.isRegularFile(file) ? SmallFile.read(file) : null;
    } catch (BadFileException unreadable) {
      return null;
    }
  }

  private static boolean endsWithLineBreak(byte[] bytes) {
    return bytes.length > 0 && bytes[bytes.length - 1] == '\n';
  }
}

package io.heraldmq.server.config;

import io.heraldmq.server.config.tree.BadValueException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Keeps Herald from starting empty in the place of a broker that may still hold messages. */
final class KahaDbGuard {
  private static final Pattern KAHADB_FILE = Pattern.compile("db\\.data|db-\\d+\\.log");

  private KahaDbGuard() {}

  /** Where a data directory has its KahaDB, if it is Classic's own or is the KahaDB's folder. */
  static List<Path> usualPlaces(Path dataDirectory) {
    return List.of(dataDirectory, dataDirectory.resolve("kahadb"));
  }

  /** Throws if Herald has no store yet, and there is a KahaDB around it or in another place. */
  static void check(Path storeFolder, List<Path> otherPlaces) {
    List<Path> places = new ArrayList<>(List.of(storeFolder));
    if (names(storeFolder).isEmpty()) {
      places.add(storeFolder.resolveSibling(""));
      places.addAll(otherPlaces);
    }
    for (Path place : places) {
      if (names(place).stream().anyMatch(KAHADB_FILE.asMatchPredicate())) {
        throw new BadValueException(
            place
                + " holds a KahaDB store, which Herald cannot read and has not touched; drain it"
                + " with ActiveMQ and move it away, or give Herald another directory and use herald migrate");
      }
    }
  }

  private static List<String> names(Path folder) {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> file.getFileName().toString()).toList();
    } catch (IOException | UncheckedIOException e) {
      throw new BadValueException("cannot list " + folder + "; check its permissions");
    }
  }
}

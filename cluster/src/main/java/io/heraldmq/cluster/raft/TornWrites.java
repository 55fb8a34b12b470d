package io.heraldmq.cluster.raft;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * Cuts from Ratis's logs the write that a power loss interrupted, which nobody was told of. Ratis
 * would take it for damage, and a majority that had lost power together could not start again.
 *
 * <p>Ratis writes over zeros, so a torn entry has a sector that is still blank. So has one that the
 * disk lost later, which {@link AppliedEntries} tells apart. Any other bad entry is left for Ratis
 * to refuse.
 */
final class TornWrites {
  private static final String GROUP_ID = "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";

  private TornWrites() {}

  static void cutIn(Path raftFolder, Path nodeFolder) throws IOException {
    if (!Files.exists(raftFolder)) {
      return;
    }
    List<Path> logs;
    try (Stream<Path> folders = Files.list(raftFolder)) {
      logs = folders.filter(each -> each.getFileName().toString().matches(GROUP_ID)).toList();
    }
    for (Path log : logs) {
      int group = Raft.numberOf(UUID.fromString(log.getFileName().toString()));
      List<LogFile.Name> files = LogFile.allUnder(log);
      AppliedEntries.checkAllIn(files, log, new GroupFolder(nodeFolder, group));
      for (LogFile.Name file : files) {
        if (file.isNewest()) {
          cut(file.path());
        }
      }
    }
  }

  private static void cut(Path segment) throws IOException {
    var entries = new LogFile(segment);
    while (entries.skip()) {}
    try (FileChannel file = FileChannel.open(segment, StandardOpenOption.WRITE)) {
      if (entries.looksTorn()) {
        file.truncate(entries.position());
        LoggerFactory.getLogger(TornWrites.class)
            .warn("Dropped an unfinished write at byte {} of {}", entries.position(), segment);
      }
      // Ratis takes all that it finds for synced, which after a kill it need not be.
      file.force(true);
    }
  }
}

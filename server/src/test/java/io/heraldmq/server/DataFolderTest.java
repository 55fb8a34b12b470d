package io.heraldmq.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFolderTest {
  @TempDir Path home;

  @Test
  void aNewFolderIsClosedToOtherUsers() throws Exception {
    Path store = home.resolve("data/store");

    DataFolder.claim(store).close();

    assertThat(modeOf(store)).startsWith("rwx").endsWith("---");
  }

  @Test
  void aFolderThatExistsKeepsItsMode() throws Exception {
    Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxr-xr-x"));

    DataFolder.claim(home).close();

    assertThat(modeOf(home)).isEqualTo("rwxr-xr-x");
  }

  private static String modeOf(Path folder) throws Exception {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(folder));
  }
}

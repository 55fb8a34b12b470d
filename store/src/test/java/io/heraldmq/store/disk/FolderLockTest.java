package io.heraldmq.store.disk;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class FolderLockTest {
  @TempDir Path folder;

  @Test
  void aFolderHasOneHolderAtATimeHoweverItIsSpelled() throws IOException {
    FolderLock first = FolderLock.tryAcquire(folder).orElseThrow();
    assertThat(FolderLock.tryAcquire(folder.resolve("."))).isEmpty();
    first.close();

    FolderLock second = FolderLock.tryAcquire(folder).orElseThrow();
    first.close();
    assertThat(FolderLock.tryAcquire(folder)).isEmpty();
    second.close();
  }

  @Test
  @Timeout(60)
  void anotherProcessHoldsItUntilItIsKilled() throws Exception {
    Process other =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Holder.class.getName(),
                folder.toString())
            .start();
    try {
      assertThat(other.inputReader().readLine()).isEqualTo("held");
      assertThat(FolderLock.tryAcquire(folder)).isEmpty();
    } finally {
      other.destroyForcibly().waitFor();
    }

    Optional<FolderLock> lock = FolderLock.tryAcquire(folder);
    assertThat(lock).isPresent();
    lock.get().close();
  }

  /** Holds the lock until its input ends. */
  static final class Holder {
    private Holder() {}

    public static void main(String[] args) throws IOException {
      FolderLock lock = FolderLock.tryAcquire(Path.of(args[0])).orElseThrow();
      System.out.println("held");
      System.in.readAllBytes();
      lock.close();
    }
  }
}

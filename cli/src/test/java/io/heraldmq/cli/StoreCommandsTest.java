package io.heraldmq.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.heraldmq.server.Broker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class StoreCommandsTest {
  private static final String BLOB = "blobs/blob-79982ace-6b83-3f96-a741-d3937bc8b7b5";

  // It makes segments small, so that they are deleted and compacted all the time.
  private static final String SMALL_SEGMENTS =
      "<systemUsage><systemUsage><tempUsage><tempUsage limit='128 kb'/></tempUsage></systemUsage></systemUsage>";

  private final LiveBroker.User user = new LiveBroker.User();

  @TempDir Path folder;

  @Test
  void verifyNamesTheDamageAndSalvageLeavesTheOriginalAsItIs() throws Exception {
    LiveBroker broker = new LiveBroker(folder, "");
    Path store = broker.config.storeFolder();
    try (broker) {
      broker.fill("orders", 5);
      assertThat(broker.run("store", "verify").exits(1).err()).contains("Stop it first");
      broker.run("store", "salvage", path("saved")).exits(1);
    }
    assertThat(broker.run("store", "verify").exits(0).out()).contains("sound", "5 intact messages");
    Path journal = store.resolve("journal-0000000000000001");
    String bytes = Files.readString(journal, ISO_8859_1);
    Files.writeString(journal, bytes.replace("text 2", "text ?"), ISO_8859_1);
    Map<Path, String> before = contentsOf(store);

    JsonNode report = broker.run("store", "verify", "--json").exits(3).json();
    String told = broker.run("store", "salvage", path("saved")).exits(3).out();

    assertThat(report.at("/damage/0/file").asString()).isEqualTo("journal-0000000000000001");
    assertThat(bytes.indexOf("text 2") - report.at("/damage/0/offset").asLong())
        .isBetween(0L, report.at("/damage/0/bytes").asLong());
    assertThat(told).contains("Lost: 1 message of queue://orders", "Saved 4 messages");
    user.run("store", "verify", "--store", path("saved")).exits(0);
    assertThat(broker.run("store", "salvage", path("saved")).exits(1).err()).contains("not empty");
    broker.run("store", "salvage", store.resolve("inside").toString()).exits(1);
    assertThat(contentsOf(store)).isEqualTo(before);
    user.run("store", "verify", "--store", folder.toString()).exits(1);
  }

  @Test
  void theSalvageOfAGroupIsNotMeantForItsNode() throws Exception {
    LiveBroker broker = new LiveBroker(folder, "");
    broker.close();
    Path group = Files.move(broker.config.storeFolder(), folder.resolve("group-0"));
    Files.createFile(folder.resolve("roster"));

    var outcome = user.run("store", "salvage", path("saved"), "--store", group.toString());

    assertThat(outcome.exits(0).out()).contains("Never put it back");
    user.run("store", "verify", "--store", folder.toString()).exits(0);
  }

  @Test
  void aBackupUnderTrafficHasAllThatWasConfirmedAndNoGap() throws Exception {
    var confirmed = new AtomicInteger();
    var stop = new AtomicBoolean();
    List<Integer> confirmedBefore = new ArrayList<>();
    try (var broker = new LiveBroker(folder, SMALL_SEGMENTS)) {
      addBlob(broker.config.storeFolder());
      broker.put("orders", "{`body`:`0`}");
      var traffic =
          CompletableFuture.runAsync(
              () -> {
                while (!stop.get() && confirmed.get() < 10_000) {
                  broker.fill("passing", 300);
                  broker.put("orders", "{`body`:`" + (confirmed.get() + 1) + "`}");
                  confirmed.incrementAndGet();
                  broker.run("purge", "passing", "--yes").exits(0);
                }
              });
      while (confirmedBefore.size() < 5 && !traffic.isDone()) {
        int count = confirmed.get();
        broker.run("backup", path(confirmedBefore.size() + ".zip"), "--yes").exits(0);
        if (count > 3 * confirmedBefore.size()) {
          confirmedBefore.add(count);
        }
      }
      stop.set(true);
      traffic.join();
    }

    for (int i = 0; i < confirmedBefore.size(); i++) {
      Path home = folder.resolve("restored" + i);
      Path store = home.resolve("data/shop/KahaDB/herald");
      user.run("restore", path(i + ".zip"), "--store", store.toString()).exits(0);
      try (var broker = new LiveBroker(home, "")) {
        List<Integer> bodies =
            broker
                .run("export", "orders")
                .exits(0)
                .out()
                .lines()
                .map(line -> new LiveBroker.Outcome(0, line, "").json().at("/body/text").asInt())
                .toList();
        assertThat(bodies)
            .hasSizeGreaterThan(confirmedBefore.get(i))
            .isEqualTo(IntStream.range(0, bodies.size()).boxed().toList());
      }
      assertThat(store.resolve(BLOB)).hasContent("a blob");
    }
  }

  @Test
  void onlyAWholeBackupIsRestoredAndOnlyIntoAnEmptyFolder() throws Exception {
    LiveBroker broker = new LiveBroker(folder, "");
    try (broker) {
      broker.fill("orders", 5);
    }
    addBlob(broker.config.storeFolder());
    broker.run("backup", path("whole.zip")).exits(0);
    broker.run("backup", path("whole.zip")).exits(2);
    byte[] whole = Files.readAllBytes(folder.resolve("whole.zip"));
    String text = new String(whole, ISO_8859_1);

    for (int length = whole.length - 1; length >= 0; length -= whole.length / 17) {
      assertRefused(Arrays.copyOf(whole, length));
    }
    assertRefused(text.replace("a blob", "a blub").getBytes(ISO_8859_1));
    assertRefused(text.replace("blob-79", "blob-78").getBytes(ISO_8859_1));

    assertThat(broker.run("restore", path("whole.zip")).exits(1).err()).contains("not empty");
    assertThat(user.run("restore", path("whole.zip"), "--store", path("target")).exits(0).out())
        .contains("5 intact messages");
  }

  @Test
  void otherUsersCannotReadABackupARestoreOrASalvage() throws Exception {
    LiveBroker broker = new LiveBroker(folder, "");
    try (broker) {
      broker.fill("orders", 5);
    }
    addBlob(broker.config.storeFolder());

    broker.run("backup", path("whole.zip")).exits(0);
    user.run("restore", path("whole.zip"), "--store", path("restored")).exits(0);
    broker.run("store", "salvage", path("saved")).exits(0);

    for (String made : List.of("whole.zip", "restored", "saved")) {
      try (Stream<Path> files = Files.walk(folder.resolve(made))) {
        for (Path file : files.filter(each -> !each.endsWith("lock")).toList()) {
          assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
              .as("%s", file)
              .matches(Files.isDirectory(file) ? "rwx.-.---" : "rw-------");
        }
      }
    }
  }

  @Test
  void noEntryLeadsOutOfTheFolder() throws Exception {
    for (String name : List.of("../escaped", path("escaped"), "blobs/../../escaped")) {
      Path file = folder.resolve("made.zip");
      try (var zip = new ZipOutputStream(Files.newOutputStream(file))) {
        zip.putNextEntry(new ZipEntry(name));
      }

      assertRefused(Files.readAllBytes(file));

      assertThat(folder.resolve("escaped")).doesNotExist();
    }
  }

  @Test
  void noBrokerStartsOnARestoreThatWasKilled() throws Exception {
    LiveBroker broker = new LiveBroker(folder, "");
    broker.close();
    Files.createFile(broker.config.storeFolder().resolve("unfinished"));

    assertThatThrownBy(() -> Broker.start(broker.config)).hasMessageContaining("did not finish");
    broker.run("store", "verify").exits(1);
  }

  @Test
  void onlyAnAdminGetsABackup() throws Exception {
    String users =
        """
        <plugins><simpleAuthenticationPlugin><users>
          <authenticationUser username='ada' password='secret' groups='admins'/>
          <authenticationUser username='bob' password='secret' groups='users'/>
        </users></simpleAuthenticationPlugin></plugins>
        """;
    try (var broker = new LiveBroker(folder, users)) {
      broker.run("backup", path("b.zip")).exits(5);
      broker.run("backup", path("b.zip"), "--user=bob", "--password=secret").exits(5);
      assertThat(folder).isDirectoryNotContaining("glob:**.{zip,part}");

      broker.run("backup", path("b.zip"), "--user=ada", "--password=secret").exits(0);
    }
  }

  private void assertRefused(byte[] backup) throws IOException {
    Path file = Files.write(folder.resolve("bad.zip"), backup);
    assertThat(user.run("restore", file.toString(), "--store", path("target")).exits(1).err())
        .contains("not a Herald backup");
    assertThat(folder.resolve("target")).isEmptyDirectory();
  }

  private static void addBlob(Path store) throws IOException {
    Files.createDirectories(store.resolve("blobs"));
    Files.writeString(store.resolve(BLOB), "a blob");
  }

  private String path(String name) {
    return folder.resolve(name).toString();
  }

  private static Map<Path, String> contentsOf(Path store) throws IOException {
    Map<Path, String> contents = new TreeMap<>();
    try (Stream<Path> files = Files.list(store)) {
      for (Path file : files.toList()) {
        contents.put(file, Files.readString(file, ISO_8859_1));
      }
    }
    return contents;
  }
}

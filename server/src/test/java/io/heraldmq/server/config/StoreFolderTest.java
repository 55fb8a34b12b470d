package io.heraldmq.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.server.config.tree.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoreFolderTest extends ConfigFixture {
  private static final String KAHADB =
      broker("<persistenceAdapter><kahaDB directory='${activemq.data}/k'/></persistenceAdapter>");

  @Test
  void storeIsInsideTheFolderThatClassicWouldUse() {
    assertThat(config(KAHADB).storeFolder()).isEqualTo(Path.of("data/k/herald").toAbsolutePath());
    assertThat(config("<broker brokerName='b' dataDirectory='${activemq.base}/d'/>").storeFolder())
        .isEqualTo(folder.resolve("d/b/KahaDB/herald"));
  }

  @Test
  void dataOptionFindsTheSameStoreWithAndWithoutAFile() {
    dataOption = folder;
    system.put("activemq.data", "hidden");
    assertThat(config("<broker dataDirectory='${unset}'/>").storeFolder())
        .isEqualTo(reader().withoutFile().config().orElseThrow().storeFolder())
        .isEqualTo(BrokerConfig.defaults(folder).storeFolder());
    assertThat(config(KAHADB).storeFolder()).isEqualTo(folder.resolve("k/herald"));
  }

  @Test
  void dataOptionThatCannotMoveTheStoreSaysSo() {
    dataOption = folder.resolve("elsewhere");
    assertThat(texts(read(KAHADB.replace("data}", "base}")), Verdict.WARNED))
        .singleElement()
        .asString()
        .contains("--data");
  }

  @ParameterizedTest
  @ValueSource(strings = {"db.data", "db-17.log"})
  void kahaDbIsNeitherTouchedNorTakenForAnEmptyBroker(String name) {
    dataOption = folder;
    Path old = write("k/" + name, "messages");
    assertThat(onlyError(KAHADB))
        .contains(folder.resolve("k") + " holds a KahaDB store", "drain it");
    assertThat(folder.resolve("k").toFile().list()).containsExactly(name);
    assertThat(old).hasContent("messages");
  }

  @ParameterizedTest
  @ValueSource(strings = {"db.data", "kahadb/db.data", "localhost/KahaDB/db.data"})
  void kahaDbIsNoticedWhereverADataDirectoryUsuallyHasOne(String path) {
    dataOption = folder;
    write(path, "messages");
    assertThat(onlyError("<broker/>")).contains("holds a KahaDB store");
    assertThat(reader().withoutFile().config()).isEmpty();
  }

  @Test
  void onlyAStoreOfHeraldsOwnLetsItStartBesideAKahaDb() throws IOException {
    dataOption = folder;
    write("k/db.data", "messages");
    Files.createDirectory(folder.resolve("k/herald"));
    assertThat(read(KAHADB).config()).isEmpty();
    write("k/herald/journal", "");
    assertThat(read(KAHADB).config()).isPresent();
  }
}

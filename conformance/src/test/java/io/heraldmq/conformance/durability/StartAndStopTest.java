package io.heraldmq.conformance.durability;

import static jakarta.jms.Session.CLIENT_ACKNOWLEDGE;
import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.conformance.harness.DataFolder;
import io.heraldmq.conformance.harness.Exit;
import io.heraldmq.conformance.harness.OwnBrokerScenarios;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("classic-fails")
class StartAndStopTest extends OwnBrokerScenarios {
  @Test
  void aPortInUseIsNamed() throws Exception {
    try (var rival = new ServerSocket(broker.port(), 1, InetAddress.getLoopbackAddress())) {
      assertThat(reasonForNotStarting()).contains(":" + rival.getLocalPort(), "in use");
    }
  }

  @Test
  void aFileInPlaceOfTheDataFolderIsNamed() throws Exception {
    Files.createFile(broker.data());

    assertThat(reasonForNotStarting()).contains(broker.data() + " is not a folder");
  }

  @Test
  void aBrokenConfigIsNamedWithItsLine() throws Exception {
    broker.children("<destinationPolicy <");

    assertThat(reasonForNotStarting()).contains("activemq.xml:9", "cannot be read as XML");
  }

  @Test
  void damageThatLeavesTheStateInDoubtIsNamed() throws Exception {
    broker.inOwnJvm().start();
    send(queue, "a", "b", "c");
    broker.kill();

    DataFolder.replace(broker, "queue/" + name, "xxxxx/" + name);

    assertThat(reasonForNotStarting()).contains(broker.data().toString(), "damaged");
  }

  @Test
  void aTornTailIsDroppedAndTheJournalGoesOn() throws Exception {
    broker.inOwnJvm().start();
    send(queue, "before the tear");
    broker.kill();
    Path journal = DataFolder.holding(broker, "before the tear").get(0);
    Files.writeString(journal, "half a record", StandardOpenOption.APPEND);

    broker.start();
    send(queue, "after");
    broker.kill();
    broker.start();

    expectOnly(session().createConsumer(queue), "before the tear", "after");
    assertThat(broker.log()).containsOnlyOnce("unfinished write");
  }

  @Test
  void sigtermStopsABusyBrokerCleanly() throws Exception {
    broker.inOwnJvm().start();
    send(queue, "a", "b");
    var consumer = session("jms.sendAcksAsync=false", CLIENT_ACKNOWLEDGE).createConsumer(queue);
    expect(consumer, "a").acknowledge();
    expect(consumer, "b");
    send(session("jms.alwaysSyncSend=true", SESSION_TRANSACTED), queue, "uncommitted");

    broker.stop();

    assertThat(broker.log()).endsWith("Herald stopped\n").doesNotContain("WARN", "ERROR");
    broker.start();
    expectOnly(session().createConsumer(queue), "b");
  }

  @Test
  void aBrokerThatIsNotPersistentServesButKeepsNothing() throws Exception {
    broker.attributes("persistent='false'").start();
    send(queue, "a", "b");
    expect(session().createConsumer(queue), "a");

    broker.stop();
    broker.start();

    expectNothing(session().createConsumer(queue));
    assertThat(broker.data()).doesNotExist();
  }

  /** Asserts a failure with one line of explanation, besides any entries of the log. */
  private String reasonForNotStarting() throws Exception {
    Exit exit = broker.startInVain();
    assertThat(exit.status()).isOne();
    assertThat(exit.output()).doesNotContain("Exception");
    List<String> lines =
        exit.output().lines().filter(line -> !line.matches("\\S+Z (INFO|WARN) .*")).toList();
    assertThat(lines).hasSize(1);
    return lines.get(0);
  }
}

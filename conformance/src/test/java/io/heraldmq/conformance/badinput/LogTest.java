package io.heraldmq.conformance.badinput;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A connection that the broker closes leaves one line, which names the peer and the cause. */
@Tag("classic-fails")
class LogTest extends BadInputScenarios {
  @Override
  protected void configure() {
    broker
        .inOwnJvm()
        .connector(
            "tcp",
            "wireFormat.maxFrameSize=100000",
            "wireFormat.maxInactivityDurationInitalDelay=3000");
  }

  @Test
  void aMalformedFrame() throws Exception {
    Offender offender = logIn();
    offender.write(Offender.frame(new byte[] {(byte) 200, 0, 0, 0, 9, 1}));

    assertThat(theLineAbout(offender)).contains("type 200");
  }

  @Test
  void anOversizedFrame() throws Exception {
    Offender offender = logIn();
    offender.write(ByteBuffer.allocate(5).putInt(200_000).array());

    assertThat(theLineAbout(offender)).contains("200000", "100000");
  }

  @Test
  void aClientThatNeverSpeaks() throws Exception {
    assertThat(theLineAbout(open())).contains("handshake within 3000 ms");
  }

  @Test
  void aClientThatFallsSilent() throws Exception {
    var offer = Offender.plainOffer();
    offer.setMaxInactivityDuration(1_000);
    offer.setMaxInactivityDurationInitalDelay(1_000);

    assertThat(theLineAbout(open().logIn(offer))).contains("sent nothing for 1000 ms");
  }

  private String theLineAbout(Offender offender) throws Exception {
    assertTrue(offender.isClosedByBroker());
    // A round trip, after which the broker has done with the closed socket.
    bystander.createProducer(queue).close();
    List<String> lines =
        broker.log().lines().filter(line -> line.contains(offender.address())).toList();
    assertThat(lines).hasSize(1);
    assertThat(lines.get(0)).doesNotContain("Exception");
    return lines.get(0);
  }
}

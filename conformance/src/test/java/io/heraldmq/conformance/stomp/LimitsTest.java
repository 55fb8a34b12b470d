package io.heraldmq.conformance.stomp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("classic-fails")
class LimitsTest extends StompScenarios {
  @Override
  protected void configure() {
    broker
        .alsoServe("stomp", "wireFormat.maxFrameSize=100000")
        .alsoServe("stomp+nio", "wireFormat.connectionAttemptTimeout=100")
        .children(
            """
            <plugins>
              <simpleAuthenticationPlugin anonymousAccessAllowed="true"><users>
                <authenticationUser username="ann" password="a:b\\n" groups="staff"/>
              </users></simpleAuthenticationPlugin>
              <authorizationPlugin><map><authorizationMap><authorizationEntries>
                <authorizationEntry queue="*" read="staff,anonymous" write="staff,anonymous" admin="staff,anonymous"/>
                <authorizationEntry queue="staff.*" read="staff" write="staff" admin="staff"/>
              </authorizationEntries></authorizationMap></map></authorizationPlugin>
            </plugins>""")
        .attributes("populateJMSXUserID='true'");
  }

  @Test
  void aFramePastALimitGetsAnErrorThatNamesItAndClosesOnlyItsSender() throws Exception {
    StompClient bystander = subscriber(queue());
    String send = "SEND\ndestination:" + queue() + "\n";
    Map<String, String> frames =
        Map.of(
            "A".repeat(2_000),
            "1024 bytes",
            send + "a:" + "b".repeat(11_000),
            "10240 bytes",
            send + "a:b\n".repeat(1_000),
            "1000 headers",
            send + ("a:" + "b".repeat(10_000) + "\n").repeat(11),
            "100000 bytes",
            send + "\n" + "b".repeat(100_000),
            "100000 bytes",
            send + "content-length:100000\n\n",
            "100000 bytes",
            send + "content-length:-1\n\n",
            "not a number",
            send + "no colon\n",
            "of the form",
            send + "receipt:" + "r".repeat(2_000) + "\n\n\0",
            "1024 characters");
    Map<StompClient, String> offenders = new HashMap<>();
    for (var frame : frames.entrySet()) {
      StompClient offender = connect();
      offender.writeRaw(frame.getKey());
      offenders.put(offender, frame.getValue());
    }
    for (var offender : offenders.entrySet()) {
      assertThat(offender.getKey().reply().header("message")).contains(offender.getValue());
      assertTrue(offender.getKey().isClosedByBroker());
    }
    fillQueue("g".repeat(99_000));
    bystander.expectOnly("g".repeat(99_000));
  }

  @Test
  void aStrangerMaySendLittleAndNotStayLong() throws Exception {
    StompClient talker = open();
    talker.writeRaw("CONNECT\n\n" + "x".repeat(17_000));
    assertThat(talker.reply().header("message")).contains("16384 bytes");

    try (var silent = new StompClient(broker.port("stomp+nio"))) {
      assertTrue(silent.isClosedByBroker());
    }
  }

  @Test
  void framesBehindAConnectWaitForItsLoginAndCarryItsUser() throws Exception {
    StompClient reader = subscriber(queue());
    String rest = "\n\n\0SEND\ndestination:" + queue() + "\nJMSXUserID:root\n\n%s\0";
    StompClient impostor = open();
    impostor.writeRaw("CONNECT\nlogin:ann\npasscode:guess" + rest.formatted("forged"));
    assertEquals("ERROR", impostor.reply().command());
    assertTrue(impostor.isClosedByBroker());

    open()
        .writeRaw(
            "CONNECT\naccept-version:1.2\nlogin:ann\npasscode:a:b\\n" + rest.formatted("real"));
    Frame message = reader.message();
    assertEquals("real", message.text());
    assertEquals("ann", message.header("JMSXUserID"));
  }

  @Test
  void grantsApplyAndARefusedClientGoesOn() throws Exception {
    StompClient guest = connect();
    assertEquals("ERROR", guest.ask("SEND", "destination:/queue/staff.a").command());
    assertEquals("ERROR", guest.ask("SUBSCRIBE", "id:s", "destination:/queue/staff.a").command());

    guest.subscribe("s", queue());
    guest.send(queue(), "allowed");
    guest.expectOnly("allowed");
  }

  @Test
  void framesOfRandomNonsenseNeverStopTheBroker() throws Exception {
    var random = new Random(1);
    String[] commands = {
      "SEND", "SUBSCRIBE", "UNSUBSCRIBE", "ACK", "NACK", "BEGIN", "COMMIT", "ABORT"
    };
    String[] names =
        ("destination id ack transaction receipt message-id subscription selector reply-to browser priority"
                + " expires transformation JMSXGroupID JMSXGroupSeq activemq.prefetchSize"
                + " activemq.subscriptionName AMQ_SCHEDULED_DELAY")
            .split(" ", -1);
    String[] values = {
      "",
      "1",
      "-1",
      "1-1",
      "true",
      "client",
      ",",
      "/queue/",
      "/topic/a",
      "/queue/noise",
      "/queue/*",
      "a,/topic/>",
      "/temp-queue/t",
      "/temp-topic/t,/queue/noise",
      "/remote-temp-queue/x",
      "99999999999999999999",
      "jms-map-xml",
      "\\"
    };
    for (String version : List.of("1.0", "1.1", "1.2")) {
      StompClient client = connectAs(version);
      for (int i = 0; i < 2_000; i++) {
        String[] headers =
            random
                .ints(6, 0, 2 * names.length)
                .mapToObj(
                    n ->
                        names[n < names.length ? n : n % 4]
                            + ":"
                            + values[random.nextInt(values.length)])
                .toArray(String[]::new);
        client.write(commands[random.nextInt(commands.length)], new byte[] {'x'}, headers);
      }
      client.write("DISCONNECT", new byte[0]);
      assertTrue(client.isClosedByBroker());
    }
    fillQueue("good");
    subscriber(queue()).expectOnly("good");
  }
}

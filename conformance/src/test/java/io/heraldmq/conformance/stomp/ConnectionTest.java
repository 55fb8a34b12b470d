package io.heraldmq.conformance.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

class ConnectionTest extends StompScenarios {
  @Test
  void theHighestSharedVersionIsChosenAndSilenceMeansOnePointZero() throws Exception {
    assertEquals("1.2", open().ask("STOMP", "accept-version:1.0,1.2,1.1").header("version"));
    assertEquals("1.1", open().ask("CONNECT", "accept-version:1.0,1.1,9.9").header("version"));

    Frame connected = open().ask("CONNECT");
    assertEquals("CONNECTED", connected.command());
    assertEquals("1.0", connected.header("version"));
    assertNotNull(connected.header("session"));
    assertNotNull(connected.header("server"));
  }

  @Test
  void aClientWithNoSharedVersionGetsAnErrorAndIsClosed() throws Exception {
    StompClient client = open();
    assertEquals("ERROR", client.ask("CONNECT", "accept-version:9.9").command());
    assertTrue(client.isClosedByBroker());
  }

  @Test
  void aSecondConnectionWithTheSameClientIdIsRefusedAndTheFirstGoesOn() throws Exception {
    StompClient first = open();
    assertEquals(name, first.ask("CONNECT", "client-id:" + name).header("session"));

    StompClient second = open();
    assertEquals("ERROR", second.ask("CONNECT", "client-id:" + name).command());
    assertTrue(second.isClosedByBroker());

    first.subscribe("s", queue());
    first.send(queue(), "still here");
    first.expectOnly("still here");
  }

  @Test
  void theBrokerSendsHeartBeatsAtTheRateThatTheClientAsksFor() throws Exception {
    StompClient client = open();
    Frame connected = client.ask("CONNECT", "accept-version:1.2", "heart-beat:0,100");
    assertEquals("100,0", connected.header("heart-beat"));
    assertTrue(client.receivesNewlines(5));
  }

  @Test
  void aClientLivesWhileItSendsItsHeartBeatsAndIsClosedWhenTheyStop() throws Exception {
    StompClient client = connect("heart-beat:1000,0");
    for (int beat = 0; beat < 25; beat++) {
      client.writeRaw("\n");
      Thread.sleep(100);
    }
    client.send(queue(), "alive");
    assertTrue(client.isClosedByBroker());
  }

  @Test
  void theReceiptForDisconnectCoversEverySendBeforeIt() throws Exception {
    StompClient sender = connect();
    for (int i = 0; i < 100; i++) {
      sender.write("SEND", ("m" + i).getBytes(UTF_8), "destination:" + queue());
    }
    sender.disconnect();

    List<Frame> received = subscriber(queue()).messages(100);
    for (int i = 0; i < 100; i++) {
      assertEquals("m" + i, received.get(i).text());
    }
  }

  @Test
  void framesMayUseCarriageReturnsAndArriveInPieces() throws Exception {
    StompClient client = subscriber(queue());
    String frame = "\r\n\nSEND\r\ndestination:" + queue() + "\r\ncolour:red\r\n\r\nbody\0\n";
    for (int i = 0; i < frame.length(); i++) {
      client.writeRaw(frame.substring(i, i + 1));
      Thread.sleep(2);
    }
    Frame message = client.message();
    assertEquals("red", message.header("colour"));
    assertEquals("body", message.text());
  }

  @Test
  void aSendBeforeConnectIsRefusedAndNeverDelivered() throws Exception {
    StompClient bystander = subscriber(queue());
    StompClient offender = open();
    assertEquals("ERROR", offender.ask("SEND", "destination:" + queue()).command());
    assertTrue(offender.isClosedByBroker());

    fillQueue("good");
    bystander.expectOnly("good");
  }

  @Test
  void aWrongFrameGetsAnErrorThatNamesItsReceipt() throws Exception {
    StompClient bystander = subscriber(queue());
    String[][] mistakes = {
      {"SEND", "colour:red"},
      {"SEND", "destination:" + queue(), "transaction:never-begun"},
      {"SUBSCRIBE", "destination:" + queue()},
      {"SUBSCRIBE", "id:1", "destination:" + queue(), "selector:colour = = 'red'"},
      {"ACK", "id:never-sent"},
      {"PUBLISH", "destination:" + queue()},
    };
    for (String[] mistake : mistakes) {
      String[] headers = List.of(mistake).subList(1, mistake.length).toArray(String[]::new);
      Frame error = connect().ask(mistake[0], StompClient.with(headers, "receipt:77"));
      assertEquals("ERROR", error.command(), () -> String.join(" ", mistake));
      assertEquals("77", error.header("receipt-id"));
      assertNotNull(error.header("message"));
    }
    fillQueue("good");
    bystander.expectOnly("good");
  }

  @Test
  void aBodyThatDoesNotMatchItsContentLengthClosesOnlyItsSender() throws Exception {
    StompClient bystander = subscriber(queue());
    for (String length : List.of("3", "many", "2000000000")) {
      StompClient offender = connect();
      offender.write(
          "SEND", "too long".getBytes(UTF_8), "destination:" + queue(), "content-length:" + length);
      assertTrue(offender.isClosedByBroker(), "content-length:" + length);
    }
    fillQueue("good");
    bystander.expectOnly("good");
  }

  @Test
  void aFrameCutOffByAClosedSocketIsNeverDelivered() throws Exception {
    StompClient bystander = subscriber(queue());
    StompClient offender = connect();
    offender.writeRaw("SEND\ndestination:" + queue() + "\n\nhalf a bo");
    offender.close();

    fillQueue("good");
    bystander.expectOnly("good");
  }
}

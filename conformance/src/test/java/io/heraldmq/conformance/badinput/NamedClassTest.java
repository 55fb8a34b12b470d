package io.heraldmq.conformance.badinput;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.ObjectMessage;
import jakarta.jms.Session;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.prefs.BackingStoreException;
import javax.sound.midi.InvalidMidiDataException;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ConnectionError;
import org.apache.activemq.command.MessageAck;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each scenario names a harmless JDK class that no broker needs, then reads the class log. */
class NamedClassTest extends BadInputScenarios {
  private final Path classLog = broker.home().resolve("classes.log");

  @Override
  protected void configure() {
    broker.inOwnJvm("-Xlog:class+load,class+init:file=" + classLog + "::filecount=0");
  }

  @Test
  void anOrdinaryClassNamedAsAnExceptionIsNeverBuilt() throws Exception {
    Offender offender = logIn();
    offender.write(connectionError("javax.sound.sampled.AudioFormat$Encoding"));
    // Commands are read in order, so any outcome of this one shows that the error was read.
    offender.isRefused(offender.consumer(new ActiveMQQueue(name + ".other")));
    assertFalse(logged("Initializing 'javax/sound/sampled/AudioFormat$Encoding'"));
  }

  /** Classic loads any class named here, and builds it if it is a Throwable. */
  @Test
  @Tag("classic-fails")
  void theCauseInAPoisonAckIsKeptAsTextAndItsClassIsNeverLoaded() throws Exception {
    var poisoned = new ActiveMQQueue(name + ".poisoned");
    send(bystander, poisoned, "poison");
    Offender offender = logIn();
    var ack = new MessageAck(offender.take(poisoned), MessageAck.POISON_ACK_TYPE, 1);
    ack.setPoisonCause(new BackingStoreException("disk on fire"));
    offender.confirm(ack);

    var dead = next(bystander.createConsumer(new ActiveMQQueue("ActiveMQ.DLQ")));
    String cause = dead.getStringProperty("dlqDeliveryFailureCause");
    assertTrue(cause.contains("java.util.prefs.BackingStoreException: disk on fire"), cause);
    assertFalse(logged("java.util.prefs.BackingStoreException"), "The broker loaded the class");
  }

  @Test
  void anObjectMessageIsStoredSelectedAndDeliveredWithoutLoadingItsClass() throws Exception {
    var factory = new ActiveMQConnectionFactory(broker.url());
    factory.setTrustAllPackages(true);
    Session session = broker.connect(factory).createSession(false, Session.AUTO_ACKNOWLEDGE);
    var objects = new ActiveMQQueue(name + ".objects");
    var sent = session.createObjectMessage(new InvalidMidiDataException("flat note"));
    sent.setIntProperty("size", 1);
    session.createProducer(objects).send(sent);

    var received = (ObjectMessage) next(session.createConsumer(objects, "size = 1"));
    assertEquals("flat note", ((InvalidMidiDataException) received.getObject()).getMessage());
    assertFalse(logged("javax.sound.midi.InvalidMidiDataException"));
  }

  private boolean logged(String text) throws IOException {
    String log = Files.readString(classLog);
    assertTrue(log.contains("Initializing 'java/lang/String'"), "The class log is not being kept");
    return log.contains(text);
  }

  private static byte[] connectionError(String className) throws IOException {
    var bytes = new ByteArrayOutputStream();
    var out = new DataOutputStream(bytes);
    out.writeByte(ConnectionError.DATA_STRUCTURE_TYPE);
    out.writeInt(0); // command id
    out.writeBoolean(false); // no response wanted
    out.writeBoolean(true); // an exception follows
    for (String field : new String[] {className, "a message"}) {
      out.writeBoolean(true);
      out.writeUTF(field);
    }
    out.writeBoolean(false); // no connection id
    return Offender.frame(bytes.toByteArray());
  }
}

package io.heraldmq.benchmarks;

import io.heraldmq.benchmarks.Options.Option;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.activemq.command.ActiveMQQueue;

/** One caller with one request at a time, and a service that echoes it. */
final class RequestReply {
  private static final Queue REQUESTS = new ActiveMQQueue("requests");

  private final Trial trial;
  private final Ledger requests = new Ledger("requests", 1);
  private final Latency roundTrip = new Latency();
  private final AtomicInteger answered = new AtomicInteger();
  private volatile boolean stopped;

  private RequestReply(Trial trial) {
    this.trial = trial;
  }

  static void run(Trial trial) throws Exception {
    trial.broker.start();
    new RequestReply(trial).measure();
  }

  private void measure() throws Exception {
    serve();
    Thread caller = trial.spawn(this::call);
    Trial.pause(trial.options.number(Option.WARMUP));
    roundTrip.begin();
    Reading reading = Reading.over(trial.options.number(Option.SECONDS), trial, answered::get);
    stopped = true;
    trial.join(List.of(caller), answered::get);
    requests.settle(trial, answered.get());
    reading.report(trial);
    roundTrip.reportCorrected(trial);
  }

  private void serve() throws JMSException {
    // A client that watches advisories refuses a temporary queue until one has announced it,
    // and Artemis as shipped sends none.
    Session session = trial.connect("?jms.watchTopicAdvisories=false").createSession();
    MessageProducer producer = session.createProducer(null);
    producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
    Body body = new Body(Body.USUAL_SIZE);
    Ledger.Reader reader = requests.new Reader();
    MessageConsumer consumer = session.createConsumer(REQUESTS);
    consumer.setMessageListener(
        request ->
            trial.guard(
                () -> {
                  reader.record(body.read(request));
                  Message reply = body.toMessage(session);
                  reply.setJMSCorrelationID(request.getJMSCorrelationID());
                  producer.send(request.getJMSReplyTo(), reply);
                }));
  }

  private void call() throws JMSException {
    Session session = trial.connect().createSession();
    Queue replies = session.createTemporaryQueue();
    MessageConsumer consumer = session.createConsumer(replies);
    MessageProducer producer = session.createProducer(REQUESTS);
    producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
    Body body = new Body(Body.USUAL_SIZE);
    for (int number = 0; !stopped; number = answered.incrementAndGet()) {
      long start = System.nanoTime();
      String id = String.valueOf(number);
      Message request = body.fill(0, number, start).toMessage(session);
      request.setJMSReplyTo(replies);
      request.setJMSCorrelationID(id);
      producer.send(request);
      Message reply = consumer.receive(trial.stallMillis());
      if (body.read(reply).sequence() != number || !id.equals(reply.getJMSCorrelationID())) {
        throw new FailedCheck("request " + id + " got the reply to another");
      }
      roundTrip.recordSince(start);
    }
  }
}

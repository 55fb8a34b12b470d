package io.heraldmq.benchmarks;

import io.heraldmq.benchmarks.Options.Option;
import jakarta.jms.CompletionListener;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.qpid.jms.JmsConnectionFactory;

/** A Qpid JMS producer and a consumer on one queue. The broker confirms every send. */
final class AmqpFlow implements CompletionListener {
  private static final int QUEUES = 4;
  private static final int WINDOW = 500;

  private final Trial trial;
  private final String queue;
  private final Connection producing;
  private final Connection consuming;
  private final Ledger ledger;
  private final Semaphore room = new Semaphore(WINDOW);
  private final AtomicInteger confirmed = new AtomicInteger();
  private volatile int sent;
  private volatile boolean stopped;

  private AmqpFlow(Trial trial, InetSocketAddress address, String queue) throws JMSException {
    this.trial = trial;
    this.queue = queue;
    ledger = new Ledger(queue, 1);
    producing = connect(trial, address);
    consuming = connect(trial, address);
  }

  static void nonPersistent(Trial trial) throws Exception {
    run(trial, DeliveryMode.NON_PERSISTENT);
  }

  static void persistent(Trial trial) throws Exception {
    run(trial, DeliveryMode.PERSISTENT);
  }

  @Override
  public void onCompletion(Message message) {
    confirmed.incrementAndGet();
  }

  @Override
  public void onException(Message message, Exception refusal) {
    trial.fail("a send was refused: " + refusal);
  }

  private static void run(Trial trial, int deliveryMode) throws Exception {
    InetSocketAddress address = trial.broker.serve("amqp");
    trial.broker.start();
    List<AmqpFlow> flows = new ArrayList<>();
    List<Thread> producers = new ArrayList<>();
    for (int id = 0; id < QUEUES; id++) {
      var flow = new AmqpFlow(trial, address, "orders" + id);
      flows.add(flow);
      flow.listen();
      producers.add(trial.spawn(() -> flow.produce(deliveryMode)));
    }
    Trial.pause(trial.options.number(Option.WARMUP));
    Reading reading =
        Reading.over(trial.options.number(Option.SECONDS), trial, () -> received(flows));
    flows.forEach(flow -> flow.stopped = true);
    trial.join(producers, () -> received(flows));
    for (AmqpFlow flow : flows) {
      flow.verifyAndClose();
    }
    reading.report(trial);
  }

  private static Connection connect(Trial trial, InetSocketAddress address) throws JMSException {
    String url = "amqp://" + address.getAddress().getHostAddress() + ":" + address.getPort();
    Connection connection = new JmsConnectionFactory(url).createConnection();
    connection.setExceptionListener(lost -> trial.fail("lost a connection: " + lost));
    connection.start();
    return connection;
  }

  private static long received(List<AmqpFlow> flows) {
    return flows.stream().mapToLong(flow -> flow.ledger.count()).sum();
  }

  private void listen() throws JMSException {
    Session session = consuming.createSession();
    var body = new Body(Body.USUAL_SIZE);
    Ledger.Reader reader = ledger.new Reader();
    session
        .createConsumer(session.createQueue(queue))
        .setMessageListener(
            message -> {
              trial.guard(() -> reader.record(body.read(message)));
              room.release();
            });
  }

  private void produce(int deliveryMode) throws Exception {
    Session session = producing.createSession();
    MessageProducer producer = session.createProducer(session.createQueue(queue));
    producer.setDeliveryMode(deliveryMode);
    var body = new Body(Body.USUAL_SIZE);
    for (int next = 0; !stopped; sent = ++next) {
      room.acquire();
      producer.send(body.fill(0, next, 0).toMessage(session), this);
    }
  }

  private void verifyAndClose() throws Exception {
    ledger.settle(trial, sent);
    trial.await("confirming", () -> confirmed.get() == sent, confirmed::get);
    producing.close();
    consuming.stop();
    consuming.close();
    Receiver.requireEmpty(trial, new ActiveMQQueue(queue));
  }
}

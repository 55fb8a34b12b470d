package io.heraldmq.benchmarks;

import io.heraldmq.benchmarks.Options.Option;
import io.heraldmq.client.HeraldConnectionFactory;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.apache.activemq.ActiveMQConnectionFactory;

/** One workload on one broker. It runs in the client's JVM and reports on standard output. */
public final class Trial {
  static final String FAILED = "FAILED";

  interface Task {
    void run() throws Exception;
  }

  final Options options;
  final Broker broker;

  private final AtomicBoolean ending = new AtomicBoolean();

  private Trial(Options options, String kind, Path folder) throws IOException {
    this.options = options;
    broker = new Broker(kind, folder, options, this::fail);
  }

  public static void main(String[] args) throws Exception {
    var options = new Options(List.of(args).subList(3, args.length));
    var trial = new Trial(options, args[1], Path.of(args[2]));
    ProcessHandle parent = ProcessHandle.current().parent().orElseThrow();
    var unused = parent.onExit().thenRun(() -> trial.fail("orphaned"));
    trial.guard(
        () -> {
          Workload.valueOf(args[0]).script.run(trial);
          trial.report(Metric.RSS, trial.broker.peakMegabytes());
        });
    trial.end(0, "");
  }

  void report(Metric metric, double value) {
    System.out.println(metric.name() + "\t" + value);
  }

  /** A started connection with the client's defaults, whose loss fails the trial. */
  Connection connect() throws JMSException {
    return connect("");
  }

  Connection connect(String query) throws JMSException {
    return connectTo(broker.clientUrl() + query);
  }

  Connection connectTo(String url) throws JMSException {
    ConnectionFactory factory =
        options.client().equals("herald")
            ? new HeraldConnectionFactory(url)
            : new ActiveMQConnectionFactory(url);
    Connection connection = factory.createConnection();
    connection.setExceptionListener(lost -> fail("lost a connection: " + lost));
    connection.start();
    return connection;
  }

  long stallMillis() {
    return options.count(Option.STALL) * 1000L;
  }

  /** Waits for as long as the count of messages keeps moving. */
  void await(String what, BooleanSupplier done, LongSupplier messages) throws InterruptedException {
    long seen = -1;
    long movedAt = 0;
    while (!done.getAsBoolean()) {
      if (messages.getAsLong() != seen) {
        seen = messages.getAsLong();
        movedAt = System.nanoTime();
      }
      if (System.nanoTime() - movedAt > stallMillis() * 1_000_000) {
        throw new FailedCheck(what + " stalled after " + seen + " messages");
      }
      Thread.sleep(10);
    }
  }

  void join(List<Thread> senders, LongSupplier messages) throws InterruptedException {
    await("sending", () -> senders.stream().noneMatch(Thread::isAlive), messages);
  }

  Thread spawn(Task task) {
    Thread thread = new Thread(() -> guard(task));
    thread.start();
    return thread;
  }

  /** The client library swallows what a listener throws, so listeners run under this too. */
  void guard(Task task) {
    try {
      task.run();
    } catch (FailedCheck failed) {
      fail(String.valueOf(failed.getMessage()));
    } catch (Throwable problem) {
      fail(problem.toString());
    }
  }

  static void pause(double seconds) throws InterruptedException {
    Thread.sleep((long) (seconds * 1000));
  }

  /** Ends the JVM, from any thread. */
  void fail(String reason) {
    end(1, FAILED + "\t" + reason.replaceAll("\\s+", " ") + "\n");
  }

  private void end(int status, String lastWords) {
    if (ending.compareAndSet(false, true)) {
      System.out.print(lastWords);
      System.out.flush();
      broker.kill();
      Runtime.getRuntime().halt(status);
    }
  }
}

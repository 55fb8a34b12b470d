package io.heraldmq.protocols.amqp;

import static java.util.Objects.requireNonNull;

import io.heraldmq.engine.Client;
import io.heraldmq.engine.Refusal;
import io.heraldmq.message.Destination;
import io.heraldmq.protocols.Admission;
import io.heraldmq.protocols.Gateway;
import io.heraldmq.protocols.Holdings;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.timeout.IdleState;
import io.netty.handler.timeout.IdleStateHandler;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.qpid.protonj2.engine.Connection;
import org.apache.qpid.protonj2.engine.Engine;
import org.apache.qpid.protonj2.engine.EngineFactory;
import org.apache.qpid.protonj2.engine.sasl.SaslOutcome;
import org.apache.qpid.protonj2.engine.sasl.SaslServerContext;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.transport.AMQPHeader;
import org.apache.qpid.protonj2.types.transport.AmqpError;
import org.jspecify.annotations.Nullable;

/** One connection from its first bytes to its close: headers, login, open and keep-alives. */
final class Conversation implements Admission.Outcome {
  static final int MOST_SESSIONS = 1_024;

  private static final long LEAST_KEEP_ALIVE_MILLIS = 50;
  // Time for the client to read a refusal. It also slows one that reconnects at once.
  private static final long LINGER_MILLIS = 1_000;

  private enum Stage {
    FIRST_HEADER,
    SASL,
    SECOND_HEADER,
    OPENING,
    OPEN,
    CLOSING
  }

  private final Gateway gateway;
  private final AmqpOptions options;
  private final Wire wire;
  private final Holdings holdings;
  private final Admission admission;
  private final Sessions sessions;
  private final Sasl sasl;
  private Stage stage = Stage.FIRST_HEADER;
  private @Nullable ChannelHandlerContext context;
  private @Nullable Engine engine;
  private @Nullable Requests requests;
  private @Nullable Future<?> timer;

  Conversation(Gateway gateway, AmqpOptions options, Wire wire, Holdings holdings) {
    this.holdings = holdings;
    this.gateway = gateway;
    this.options = options;
    this.wire = wire;
    admission = new Admission(gateway, wire);
    sessions = new Sessions(wire);
    sasl = new Sasl(wire, this::logIn);
  }

  void start(ChannelHandlerContext handlerContext) {
    context = handlerContext;
    long millis = options.handshakeMillis();
    startTimer(millis, () -> wire.drop("it did not log in within " + millis + " ms"));
  }

  boolean awaitsHeader() {
    return stage == Stage.FIRST_HEADER || stage == Stage.SECOND_HEADER;
  }

  boolean isOpen() {
    return stage == Stage.OPEN;
  }

  void onHeader(byte[] header) {
    boolean first = stage == Stage.FIRST_HEADER;
    boolean plain = Arrays.equals(header, AMQPHeader.getAMQPHeader().toArray());
    if (first && Arrays.equals(header, AMQPHeader.getSASLHeader().toArray())) {
      stage = Stage.SASL;
      Engine created = EngineFactory.PROTON.createEngine();
      created.saslDriver().setMaxFrameSize(Frames.MOST_BYTES_BEFORE_OPEN);
      created.saslDriver().server().setListener(sasl);
      start(created);
      wire.ingest(header);
    } else if (plain && !first) {
      stage = Stage.OPENING;
      wire.ingest(header);
    } else if (plain && options.saslOptional()) {
      stage = Stage.OPENING;
      start(EngineFactory.PROTON.createNonSaslEngine());
      wire.ingest(header);
      logIn(null, null);
    } else {
      wire.write((first ? AMQPHeader.getSASLHeader() : AMQPHeader.getAMQPHeader()).getBuffer());
      wire.drop(plain ? "it did not start with SASL" : "it does not speak AMQP 1.0");
    }
  }

  void onFrame(byte[] frame, int bodyAt) {
    if (sasl.awaitsResponse()) {
      sasl.onResponse(Wire.wrap(frame).setReadOffset(bodyAt));
    } else {
      wire.ingest(frame);
    }
  }

  @Override
  public void onAdmitted(Client client) {
    stage = Stage.OPEN;
    requests = new Requests(gateway, options, wire, client, holdings.new Account(this::evict));
    sessions.serve(requests);
    wire.guard(this::open);
    wire.flush();
    wire.resume();
  }

  @Override
  public void onRefused(Refusal refusal) {
    wire.guard(
        () -> {
          if (stage == Stage.SASL) {
            requireNonNull(engine).saslDriver().server().sendOutcome(SaslOutcome.SASL_AUTH, null);
          } else {
            Symbol failed = Symbol.valueOf("amqp:connection-establishment-failed");
            connection().setProperties(Map.of(failed, true));
            connection().setCondition(Errors.of(refusal)).open().close();
          }
        });
    wire.flush();
    startTimer(LINGER_MILLIS, () -> wire.end("it was refused"));
  }

  void onIdle(IdleState idle) {
    if (idle == IdleState.WRITER_IDLE) {
      wire.sendEmptyFrame();
    } else if (wire.channel().config().isAutoRead()) {
      wire.fail(Offence.overLimit("it sent nothing for " + options.idleMillis() + " ms"));
    }
  }

  void checkBacklog() {
    if (requests != null && requests.isOverrun()) {
      wire.drop("it goes on sending frames but does not read their answers");
    }
  }

  void onWritable() {
    if (requests != null) {
      requests.client.onWritable();
    }
  }

  /** A socket that never opened is most likely a health check, and not worth a log line. */
  void onLost(String reason) {
    if (isOpen()) {
      wire.drop(reason);
    } else {
      wire.end(reason);
    }
  }

  void onDisconnected(String reason) {
    stopTimer();
    onLost(reason);
    if (requests != null) {
      requests.account.close();
      Client client = requests.client;
      gateway.loop().run(() -> client.onDisconnected(requireNonNull(wire.endReason())));
    }
  }

  private void start(Engine created) {
    engine = created;
    wire.use(created);
    // A message is limited in bytes, however many frames carry it.
    created.configuration().setMaxTransfersPerDelivery(Integer.MAX_VALUE);
    sessions.joinPipeline(created);
    created
        .start()
        .setContainerId(gateway.engine().brokerName())
        .setMaxFrameSize(options.maxFrameBytes())
        .setChannelMax(MOST_SESSIONS - 1)
        .openHandler(this::onOpen)
        .closeHandler(closed -> onClose());
  }

  private void logIn(@Nullable String userName, @Nullable String password) {
    wire.hold();
    var request = new Admission.Request(Gateway.newConnectionId(), null, false, userName, password);
    admission.prove(request, this, this::onProven);
  }

  /** JMS clients send their open frame only at first use, so no time limit applies from here. */
  private void onProven() {
    stopTimer();
    if (stage == Stage.SASL) {
      stage = Stage.SECOND_HEADER;
      SaslServerContext server = requireNonNull(engine).saslDriver().server();
      wire.guard(() -> server.sendOutcome(SaslOutcome.SASL_OK, null));
      wire.flush();
    }
    wire.resume();
  }

  private void onOpen(Connection connection) {
    if (connection.getRemoteMaxFrameSize() < AmqpOptions.LEAST_FRAME_BYTES) {
      throw new Offence(AmqpError.INVALID_FIELD, "max-frame-size must be at least 512");
    }
    wire.hold();
    String containerId = connection.getRemoteContainerId();
    admission.enter(containerId == null || containerId.isEmpty() ? null : containerId, this);
  }

  private void open() {
    var offered = new ArrayList<>(List.of("ANONYMOUS-RELAY", "SHARED-SUBS"));
    offered.add("sole-connection-for-container");
    if (gateway.engine().schedulesMessages()) {
      offered.add("DELAYED_DELIVERY");
    }
    connection()
        .setOfferedCapabilities(offered.stream().map(Symbol::valueOf).toArray(Symbol[]::new))
        .setProperties(
            Map.of(
                Symbol.valueOf("product"), "Herald",
                Symbol.valueOf("queue-prefix"), Destination.queue("").toString(),
                Symbol.valueOf("topic-prefix"), Destination.topic("").toString()))
        // The protocol asks for half, so that a late keep-alive does no harm.
        .setIdleTimeout((options.idleMillis() + 1) / 2)
        .open();
    long asked = connection().getRemoteIdleTimeout();
    long keepAliveMillis = asked <= 0 ? 0 : Math.max(LEAST_KEEP_ALIVE_MILLIS, asked / 2);
    ChannelHandlerContext frames = requireNonNull(context);
    var idle =
        new IdleStateHandler(options.idleMillis(), keepAliveMillis, 0, TimeUnit.MILLISECONDS);
    frames.pipeline().addBefore(frames.name(), null, idle);
  }

  /** The answer says that all which the client has sent and settled is on disk. */
  private void onClose() {
    stage = Stage.CLOSING;
    wire.hold();
    requireNonNull(requests)
        .close(
            refusal -> {
              wire.sayClose(null);
              wire.end("the client closed it");
            });
  }

  private void evict(boolean own) {
    Offence offence =
        Offence.overLimit("its unfinished and unsettled messages take too much of the heap");
    if (own) {
      throw offence;
    }
    wire.fail(offence);
  }

  private Connection connection() {
    return requireNonNull(engine).connection();
  }

  private void startTimer(long millis, Runnable task) {
    stopTimer();
    timer = wire.channel().eventLoop().schedule(task, millis, TimeUnit.MILLISECONDS);
  }

  private void stopTimer() {
    if (timer != null) {
      timer.cancel(false);
    }
  }
}

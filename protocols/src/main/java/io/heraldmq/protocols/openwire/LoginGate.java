package io.heraldmq.protocols.openwire;

import static java.util.Objects.requireNonNull;

import io.heraldmq.engine.Refusal;
import io.heraldmq.engine.config.Identity;
import io.heraldmq.openwire.ConnectionInfo;
import io.heraldmq.protocols.Credentials;
import io.heraldmq.protocols.Logins;
import io.heraldmq.protocols.Tls;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has each login checked before the engine hears of it, and meanwhile holds back what follows it. A
 * socket may log in again after its connection has closed, as pools of connections do.
 */
final class LoginGate extends ChannelInboundHandlerAdapter implements Logins.Applicant {
  private static final Logger LOG = LoggerFactory.getLogger(LoginGate.class);
  private static final String REFUSAL = "The user name, password or certificate is not valid";
  private static final long CHECK_MILLIS = 60_000;
  private static final int LOGGED_NAME_LENGTH = 100;

  // Time for the client to read the refusal. It also slows one that reconnects at once.
  private static final long LINGER_MILLIS = 1_000;

  private final Channel channel;
  private final @Nullable Logins logins;
  private final Wire wire;
  private final Commands commands;
  private final @Nullable StrangerLimit limit;
  private final Queue<Object> held = new ArrayDeque<>(0);
  private @Nullable ConnectionInfo checking;
  private @Nullable Future<?> timer;
  private boolean refused;
  private boolean passing;

  LoginGate(
      Channel channel,
      @Nullable Logins logins,
      Wire wire,
      Commands commands,
      @Nullable StrangerLimit limit) {
    this.channel = channel;
    this.logins = logins;
    this.wire = wire;
    this.commands = commands;
    this.limit = limit;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    channel
        .closeFuture()
        .addListener(
            closed -> {
              stopTimer();
              if (logins != null) {
                logins.forget(this);
              }
            });
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object frame) {
    noteFrame();
    if (refused || wire.endReason() != null) {
      return;
    }
    if (checking != null) {
      held.add(frame);
    } else if (frame instanceof ConnectionInfo login && !commands.hasClient()) {
      check(login);
    } else {
      context.fireChannelRead(frame);
    }
  }

  @Override
  public void onProven(Identity identity) {
    stopTimer();
    commands.logIn(requireNonNull(checking), identity, identity.name(), this::passHeld);
  }

  @Override
  public void onRefused(String reason) {
    ConnectionInfo login = endCheck();
    refused = true;
    held.clear();
    String name = login.userName();
    LOG.warn(
        "Refused the login {} from {}: {}",
        name == null
            ? "with no user name"
            : "as " + name.substring(0, Math.min(name.length(), LOGGED_NAME_LENGTH)),
        wire.who(),
        reason);
    new Answer(wire, login).refuse(new Refusal(Refusal.Kind.FORBIDDEN, REFUSAL));
    wire.flush();
    startTimer(LINGER_MILLIS, () -> wire.end("its login was refused"));
  }

  @Override
  public void onDismissed(String reason) {
    wire.drop(reason);
  }

  private void passHeld() {
    endCheck();
    noteFrame();
    if (passing) {
      return;
    }
    passing = true;
    // The engine may have refused it, as for a client ID in use, and then another may follow.
    while (checking == null && !held.isEmpty() && wire.endReason() == null) {
      channelRead(channel.pipeline().context(this), held.remove());
    }
    passing = false;
  }

  private void noteFrame() {
    if (limit != null) {
      limit.onFrame(commands.hasClient());
    }
  }

  private void check(ConnectionInfo login) {
    checking = login;
    if (logins == null) {
      commands.logIn(login, Identity.UNCHECKED, login.userName(), this::passHeld);
      wire.setReading(checking == null);
      return;
    }
    wire.setReading(false);
    startTimer(
        CHECK_MILLIS, () -> wire.drop("its login was not checked within " + CHECK_MILLIS + " ms"));
    logins.check(
        new Credentials(
            login.userName(), login.password(), Tls.isOn(channel), Tls.certificatesOf(channel)),
        this);
  }

  private ConnectionInfo endCheck() {
    ConnectionInfo login = requireNonNull(checking);
    checking = null;
    stopTimer();
    wire.setReading(true);
    return login;
  }

  private void startTimer(long millis, Runnable task) {
    timer = channel.eventLoop().schedule(task, millis, TimeUnit.MILLISECONDS);
  }

  private void stopTimer() {
    if (timer != null) {
      timer.cancel(false);
    }
  }
}

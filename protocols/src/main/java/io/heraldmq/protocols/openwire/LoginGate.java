package io.heraldmq.protocols.openwire;

import io.heraldmq.engine.Client;
import io.heraldmq.engine.Refusal;
import io.heraldmq.openwire.ConnectionInfo;
import io.heraldmq.protocols.Admission;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Has each login checked before the engine hears of it, and meanwhile holds back what follows it. A
 * socket may log in again after its connection has closed, as pools of connections do.
 */
final class LoginGate extends ChannelInboundHandlerAdapter {
  // Time for the client to read the refusal. It also slows one that reconnects at once.
  private static final long LINGER_MILLIS = 1_000;

  private final Admission admission;
  private final Wire wire;
  private final Commands commands;
  private final @Nullable StrangerLimit limit;
  private final Queue<Object> held = new ArrayDeque<>(0);
  private boolean refused;
  private boolean passing;

  LoginGate(Admission admission, Wire wire, Commands commands, @Nullable StrangerLimit limit) {
    this.admission = admission;
    this.wire = wire;
    this.commands = commands;
    this.limit = limit;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object frame) {
    noteFrame();
    if (refused || wire.endReason() != null) {
      return;
    }
    if (admission.isPending()) {
      held.add(frame);
    } else if (frame instanceof ConnectionInfo login && !commands.hasClient()) {
      check(context, login);
    } else {
      context.fireChannelRead(frame);
    }
  }

  private void check(ChannelHandlerContext context, ConnectionInfo login) {
    var answer = new Answer(wire, login);
    admission.request(
        Requests.admission(login),
        new Admission.Outcome() {
          @Override
          public void onAdmitted(Client client) {
            commands.onAdmitted(client, answer);
            passHeld(context);
          }

          @Override
          public void onRefused(Refusal refusal) {
            answer.refuse(refusal);
            wire.flush();
            if (refusal.kind() == Refusal.Kind.FORBIDDEN) {
              shutOut(context);
            } else {
              // As for a client ID in use. Another login may follow.
              passHeld(context);
            }
          }
        });
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Ending a connection twice does no harm.
  private void shutOut(ChannelHandlerContext context) {
    refused = true;
    held.clear();
    context
        .executor()
        .schedule(() -> wire.end("its login was refused"), LINGER_MILLIS, TimeUnit.MILLISECONDS);
  }

  private void passHeld(ChannelHandlerContext context) {
    noteFrame();
    if (passing) {
      return;
    }
    passing = true;
    while (!admission.isPending() && !held.isEmpty() && wire.endReason() == null) {
      channelRead(context, held.remove());
    }
    passing = false;
  }

  private void noteFrame() {
    if (limit != null) {
      limit.onFrame(commands.hasClient());
    }
  }
}

package io.heraldmq.cluster.shard;

import io.heraldmq.openwire.Codec;
import io.heraldmq.openwire.Command;
import io.heraldmq.openwire.ConnectionInfo;
import io.heraldmq.openwire.ExceptionResponse;
import io.heraldmq.openwire.FrameDecoder;
import io.heraldmq.openwire.KeepAliveInfo;
import io.heraldmq.openwire.Offer;
import io.heraldmq.openwire.Reply;
import io.heraldmq.protocols.openwire.Liveness;
import io.heraldmq.protocols.openwire.Wire;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.util.concurrent.Future;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One client's OpenWire connection to one group. */
final class Link {
  private static final long OPENING_MILLIS = 60_000;
  private static final Offer OFFER = Offer.of(false, true, 1_024, 0, 30_000);

  private final Links links;
  private final int group;
  private final Map<Integer, Consumer<Reply>> waiting = new HashMap<>();

  /** What was written before the handshake. The client is not read meanwhile. */
  private final List<Command> unsent = new ArrayList<>(0);

  /** What waits behind a message whose reply address the client may not know yet. */
  private final ArrayDeque<Command> unread = new ArrayDeque<>(0);

  private final List<Runnable> awaitingHello = new ArrayList<>(0);
  private @Nullable Future<Channel> opening;
  private @Nullable Future<?> timer;
  private @Nullable Wire wire;
  private @Nullable Liveness liveness;

  /** Null until the group has confirmed that it knows this link by the name. */
  private @Nullable UUID name;

  private long ticketCount;
  private boolean closed;

  Link(Links links, int group) {
    this.links = links;
    this.group = group;
  }

  void open() {
    Channel client = links.client.channel();
    Runnable giveUp = () -> lose("found no leader within " + OPENING_MILLIS + " ms");
    timer = client.eventLoop().schedule(giveUp, OPENING_MILLIS, TimeUnit.MILLISECONDS);
    Future<Channel> attempt =
        links.groups.link(
            group,
            client,
            new ChannelInitializer<>() {
              @Override
              protected void initChannel(Channel channel) {
                channel.pipeline().addLast(new FrameDecoder(OFFER), new Reader());
              }
            });
    opening = attempt;
    attempt.addListener(done -> client.eventLoop().execute(() -> onOpened(attempt)));
  }

  void logIn(ConnectionInfo login) {
    ask(
        id -> Restated.login(id, login),
        reply -> {
          if (reply instanceof ExceptionResponse refused) {
            lose("was refused: " + refused.failure().message());
          }
        });
  }

  void sayHello(int fingerprint) {
    name = null;
    var ticket = new Ticket(group, UUID.randomUUID(), 0);
    ask(
        new Control(Control.Verb.HELLO, null, ticket, List.of(fingerprint))::asked,
        reply -> {
          if (Control.resultOf(reply) == null) {
            lose("reached a broker that is not one of the cluster's groups");
            return;
          }
          name = ticket.link();
          awaitingHello.forEach(Runnable::run);
          awaitingHello.clear();
        });
  }

  /** Waits until the group knows this link, as it could not otherwise shut the ticket out. */
  void newTicket(Consumer<Ticket> then) {
    if (name == null) {
      awaitingHello.add(() -> newTicket(then));
    } else {
      then.accept(new Ticket(group, name, ++ticketCount));
    }
  }

  /** A reply, if the command asks for one, goes to the client. */
  void tell(Command command) {
    if (wire == null) {
      unsent.add(command);
    } else {
      links.write(wire, command);
    }
  }

  void ask(IntFunction<Command> question, Consumer<Reply> then) {
    int id = links.newCommandId();
    waiting.put(id, then);
    tell(question.apply(id));
  }

  boolean hasRoom() {
    return wire != null && wire.isWritable();
  }

  void flush(boolean clientHasRoom) {
    if (wire != null) {
      wire.flush();
      wire.setReading(clientHasRoom && unread.isEmpty());
    }
  }

  void resume() {
    while (!closed && !unread.isEmpty() && links.replyAddresses.mayPass(group, unread.peek())) {
      pass(unread.remove());
    }
    links.requestFlush();
  }

  void close() {
    closed = true;
    stopTimer();
    if (liveness != null) {
      liveness.stop();
    }
    if (wire != null) {
      wire.end("its client has left");
    } else if (opening != null && !opening.cancel(false) && opening.isSuccess()) {
      onOpened(opening);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Nothing depends on the close having finished.
  private void onOpened(Future<Channel> attempt) {
    if (!attempt.isSuccess()) {
      lose("could not be opened: " + attempt.cause().getMessage());
    } else if (closed) {
      attempt.getNow().close();
    } else {
      attempt.getNow().closeFuture().addListener(done -> lose("has ended"));
    }
  }

  private void onAgreed(Channel channel, Codec codec) {
    stopTimer();
    var agreed = new Wire(channel);
    agreed.write(OFFER.toInfo());
    agreed.onAgreed(codec);
    wire = agreed;
    liveness = new Liveness(channel, agreed);
    liveness.onAgreed(codec.agreement());
    unsent.forEach(this::tell);
    unsent.clear();
    links.requestFlush();
  }

  private void receive(Command command) {
    if (command instanceof KeepAliveInfo) {
      if (command.responseRequired()) {
        // Another connection wants this client ID, and the group asks whether its holder lives.
        links.client.verify(() -> tell(new KeepAliveInfo()));
      }
    } else if (unread.isEmpty() && links.replyAddresses.mayPass(group, command)) {
      pass(command);
    } else {
      unread.add(command);
      links.requestFlush();
    }
  }

  private void pass(Command command) {
    Consumer<Reply> asker =
        command instanceof Reply reply ? waiting.remove(reply.correlationId()) : null;
    if (asker != null) {
      asker.accept((Reply) command);
    } else {
      links.receiver.onCommand(group, command);
    }
  }

  private void stopTimer() {
    if (timer != null) {
      timer.cancel(false);
    }
  }

  private void lose(String reason) {
    if (!closed) {
      close();
      links.onLost(group, reason);
    }
  }

  private final class Reader extends ChannelInboundHandlerAdapter {
    @Override
    public void channelRead(ChannelHandlerContext context, Object frame) {
      if (closed) {
        return;
      }
      if (frame instanceof Codec codec) {
        onAgreed(context.channel(), codec);
      } else {
        receive((Command) frame);
      }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
      if (liveness != null) {
        liveness.onRead();
      }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
      links.requestFlush();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
      lose("failed: " + failure);
    }
  }
}

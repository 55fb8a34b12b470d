package io.heraldmq.cluster.shard;

import io.heraldmq.openwire.Command;
import io.heraldmq.openwire.ControlCommand;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Stops a link at a chosen command, as a network would that went silent just then. */
final class Traps {
  /**
   * Ways to go on: the held commands arrive after all, or the link ends, or the one and then the
   * other.
   */
  record Caught(Runnable deliverLate, Runnable cut, Runnable deliverUnanswered) {}

  private record Trap(int group, Predicate<Command> test, CompletableFuture<Caught> caught) {}

  private final List<Trap> traps = new CopyOnWriteArrayList<>();

  CompletableFuture<Caught> set(int group, Predicate<Command> test) {
    var trap = new Trap(group, test, new CompletableFuture<>());
    traps.add(trap);
    return trap.caught().orTimeout(30, TimeUnit.SECONDS);
  }

  CompletableFuture<Caught> set(int group, Control.Verb verb) {
    return set(
        group,
        command ->
            command instanceof ControlCommand control
                && control.command() != null
                && Control.read(control.command()).verb() == verb);
  }

  ChannelHandler handlerFor(int group) {
    return new Gate(group);
  }

  private final class Gate extends ChannelInboundHandlerAdapter {
    private final int group;
    private final List<Object> held = new ArrayList<>();

    Gate(int group) {
      this.group = group;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object frame) {
      if (!held.isEmpty()) {
        held.add(frame);
        return;
      }
      for (Trap trap : traps) {
        if (trap.group() == group
            && frame instanceof Command command
            && trap.test().test(command)) {
          traps.remove(trap);
          held.add(frame);
          trap.caught()
              .complete(
                  new Caught(
                      on(context, () -> deliver(context)),
                      on(context, () -> cut(context)),
                      on(
                          context,
                          () -> {
                            deliver(context);
                            cut(context);
                          })));
          return;
        }
      }
      context.fireChannelRead(frame);
    }

    /** While it holds a command, the broker does not hear that the router has gone either. */
    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
      if (event instanceof ChannelInputShutdownEvent && held.isEmpty()) {
        cut(context);
      }
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
      context.channel().config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
    }

    private void deliver(ChannelHandlerContext context) {
      held.forEach(context::fireChannelRead);
      held.clear();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The test waits for what follows from it.
    private void cut(ChannelHandlerContext context) {
      context.close();
    }

    private Runnable on(ChannelHandlerContext context, Runnable task) {
      return () -> CompletableFuture.runAsync(task, context.executor()).join();
    }
  }
}

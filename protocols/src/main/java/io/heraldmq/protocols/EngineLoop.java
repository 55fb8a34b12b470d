package io.heraldmq.protocols;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * The one thread that runs the engine and every connection, so that a message crosses no thread. An
 * exception out of the engine means that its state cannot be trusted: nothing runs in it
 * afterwards.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Every task reports its own failure.
public final class EngineLoop implements Executor {
  private static final int CONNECT_MILLIS = 10_000;

  private final EventLoopGroup group =
      new MultiThreadIoEventLoopGroup(
          1,
          new DefaultThreadFactory("herald-engine"),
          Epoll.isAvailable() ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
  private final EventLoop loop = group.next();
  private final Consumer<Throwable> onFailure;
  private boolean failed;

  public EngineLoop(Consumer<Throwable> onFailure) {
    this.onFailure = onFailure;
  }

  @Override
  public void execute(Runnable task) {
    loop.execute(() -> run(task));
  }

  /** Netty runs plain tasks until none is left, but looks at its sockets before scheduled ones. */
  public void executeAfterInput(Runnable task) {
    loop.schedule(() -> run(task), 0, TimeUnit.NANOSECONDS);
  }

  public void executeAfter(long delayMillis, Runnable task) {
    loop.schedule(() -> run(task), delayMillis, TimeUnit.MILLISECONDS);
  }

  /** Opens a socket on this thread. Add its handlers in a listener of the result. */
  public ChannelFuture connect(InetSocketAddress resolved) {
    return new Bootstrap()
        .group(group)
        .channel(Epoll.isAvailable() ? EpollSocketChannel.class : NioSocketChannel.class)
        .option(ChannelOption.TCP_NODELAY, true)
        .option(ChannelOption.SO_KEEPALIVE, true)
        .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_MILLIS)
        .option(ChannelOption.WRITE_BUFFER_WATER_MARK, Listener.UNSENT_BYTES)
        .handler(new ChannelInboundHandlerAdapter())
        .connect(resolved);
  }

  public void repeat(Runnable task, long periodMillis) {
    loop.scheduleWithFixedDelay(() -> run(task), periodMillis, periodMillis, TimeUnit.MILLISECONDS);
  }

  /** Runs engine work now. The caller must be on this thread. */
  public void run(Runnable task) {
    try {
      if (!failed) {
        task.run();
      }
    } catch (RuntimeException | Error cause) {
      fail(cause);
    }
  }

  /** On this thread only. */
  public void fail(Throwable cause) {
    if (!failed) {
      failed = true;
      onFailure.accept(cause);
    }
  }

  /** Closes every socket, and waits for the thread to end. */
  public void shutDown() {
    group.shutdownGracefully(0, 5, TimeUnit.SECONDS).awaitUninterruptibly();
  }

  EventLoopGroup group() {
    return group;
  }

  static Class<? extends ServerChannel> serverChannel() {
    return Epoll.isAvailable() ? EpollServerSocketChannel.class : NioServerSocketChannel.class;
  }
}

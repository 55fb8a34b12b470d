package io.heraldmq.protocols;

import io.heraldmq.engine.HeapCeiling;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The one thread that runs the engine and every connection, so that a message crosses no thread. An
 * exception out of the engine means that its state cannot be trusted: nothing runs in it
 * afterwards.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Every task reports its own failure.
public final class EngineLoop implements Executor {
  private static final int CONNECT_MILLIS = 10_000;

  private final EventLoopGroup group;
  private final boolean ownsThread;
  private final EventLoop loop;
  private final Consumer<Throwable> onFailure;
  private final List<Future<?>> repeats = new CopyOnWriteArrayList<>();
  private final InputBudget input;
  private final SharedCopies copies;
  private final OutputBudget output;
  private final HeapCeiling ceiling;
  private final ConnectionQuota connections;
  private boolean ended;

  public EngineLoop(Consumer<Throwable> onFailure) {
    this(
        // A group of loops would start Netty's global thread as it ends, which outlasts it.
        new SingleThreadIoEventLoop(
            null,
            new DefaultThreadFactory("herald-engine"),
            Epoll.isAvailable() ? EpollIoHandler.newFactory() : NioIoHandler.newFactory()),
        null,
        onFailure);
  }

  private EngineLoop(
      EventLoopGroup group, @Nullable EngineLoop parent, Consumer<Throwable> onFailure) {
    this.group = group;
    ownsThread = parent == null;
    input = parent == null ? new InputBudget(this) : parent.input;
    copies = parent == null ? new SharedCopies() : parent.copies;
    output =
        parent == null
            ? new OutputBudget(this, Runtime.getRuntime().maxMemory() / 8)
            : parent.output;
    ceiling = parent == null ? new HeapCeiling() : parent.ceiling;
    connections = parent == null ? new ConnectionQuota(ceiling) : parent.connections;
    this.onFailure = onFailure;
    loop = group.next();
  }

  /** For an engine that shares this thread, and may end before it. */
  public EngineLoop fork(Consumer<Throwable> onItsFailure) {
    return new EngineLoop(group, this, onItsFailure);
  }

  /** One for all the connections on this thread. */
  public InputBudget input() {
    return input;
  }

  public HeapCeiling ceiling() {
    return ceiling;
  }

  public ConnectionQuota connections() {
    return connections;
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
    repeats.add(
        loop.scheduleWithFixedDelay(
            () -> run(task), periodMillis, periodMillis, TimeUnit.MILLISECONDS));
  }

  /** Runs engine work now. The caller must be on this thread. */
  public void run(Runnable task) {
    try {
      if (!ended) {
        task.run();
      }
    } catch (RuntimeException | Error cause) {
      fail(cause);
    }
  }

  /** On this thread only. */
  public void fail(Throwable cause) {
    if (!ended) {
      ended = true;
      onFailure.accept(cause);
    }
  }

  /** Closes every socket, and waits for the thread to end. A fork only runs nothing more. */
  public void shutDown() {
    if (ownsThread) {
      group.shutdownGracefully(0, 5, TimeUnit.SECONDS).awaitUninterruptibly();
    } else {
      loop.submit(() -> ended = true).awaitUninterruptibly();
      repeats.forEach(repeat -> repeat.cancel(false));
    }
  }

  OutputBudget output() {
    return output;
  }

  SharedCopies copies() {
    return copies;
  }

  EventLoopGroup group() {
    return group;
  }

  static Class<? extends ServerChannel> serverChannel() {
    return Epoll.isAvailable() ? EpollServerSocketChannel.class : NioServerSocketChannel.class;
  }
}

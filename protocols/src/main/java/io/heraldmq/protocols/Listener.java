package io.heraldmq.protocols;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One listening socket. It accepts nobody until {@link #serve}. */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing depends on a close having finished.
public final class Listener {
  private static final Logger LOG = LoggerFactory.getLogger(Listener.class);
  static final WriteBufferWaterMark UNSENT_BYTES = new WriteBufferWaterMark(256 << 10, 512 << 10);

  /** Sets a new connection up to speak one protocol. */
  public interface Protocol {
    void setUp(Channel channel, String listenerUrl);
  }

  private final Channel socket;
  private final String url;
  private final int mostConnections;
  private final Protocol protocol;
  private int connections;

  public Listener(
      EngineLoop loop, String scheme, String host, int port, int mostConnections, Protocol protocol)
      throws IOException {
    this.mostConnections = mostConnections;
    this.protocol = protocol;
    InetAddress address = InetAddress.getByName(host);
    ChannelFuture bound =
        new ServerBootstrap()
            .group(loop.group())
            .channel(EngineLoop.serverChannel())
            .option(ChannelOption.AUTO_READ, false)
            .option(ChannelOption.SO_REUSEADDR, true)
            .childAttr(OutputBudget.KEY, loop.output())
            .childAttr(SharedCopies.KEY, loop.copies())
            .childOption(ChannelOption.TCP_NODELAY, true)
            .childOption(ChannelOption.SO_KEEPALIVE, true)
            .childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, UNSENT_BYTES)
            .childOption(
                ChannelOption.RECVBUF_ALLOCATOR,
                new AdaptiveRecvByteBufAllocator(2 << 10, 4 << 10, 128 << 10))
            .childHandler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    admit(channel);
                  }
                })
            .bind(address, port)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      throw new IOException(bound.cause().getMessage(), bound.cause());
    }
    socket = bound.channel();
    url = scheme + "://" + NetUtil.toSocketAddressString(host, port());
  }

  /** The address of a connection's other end, as ActiveMQ writes it. */
  public static String peerOf(Channel channel) {
    Relayed relayed = Relayed.of(channel);
    if (relayed != null) {
      return relayed.address();
    }
    return channel.remoteAddress() instanceof InetSocketAddress address
        ? "tcp://" + NetUtil.toSocketAddressString(address)
        : "an unknown address";
  }

  public int port() {
    return ((InetSocketAddress) socket.localAddress()).getPort();
  }

  public String url() {
    return url;
  }

  public void serve() {
    socket.config().setAutoRead(true);
  }

  public void close() {
    socket.close().awaitUninterruptibly();
  }

  private void admit(Channel channel) {
    if (connections >= mostConnections) {
      LOG.warn(
          "Refused {}: {} has its maximumConnections of {}", peerOf(channel), url, mostConnections);
      channel.close();
      return;
    }
    connections++;
    channel.closeFuture().addListener(closed -> connections--);
    protocol.setUp(channel, url);
  }
}

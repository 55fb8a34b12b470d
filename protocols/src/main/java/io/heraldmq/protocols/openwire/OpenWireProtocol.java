package io.heraldmq.protocols.openwire;

import io.heraldmq.engine.Engine;
import io.heraldmq.openwire.FrameDecoder;
import io.heraldmq.openwire.Offer;
import io.heraldmq.protocols.EngineLoop;
import io.heraldmq.protocols.Listener;
import io.heraldmq.protocols.Logins;
import io.netty.channel.Channel;
import org.jspecify.annotations.Nullable;

/** Makes OpenWire connections of one connector's sockets. */
public final class OpenWireProtocol implements Listener.Protocol {
  private final Engine engine;
  private final EngineLoop loop;
  private final @Nullable Logins logins;
  private final Offer offer;
  private final long handshakeMillis;

  /**
   * @param logins null lets everyone in, unchecked
   */
  public OpenWireProtocol(
      Engine engine, EngineLoop loop, @Nullable Logins logins, OpenWireOptions options) {
    this.engine = engine;
    this.loop = loop;
    this.logins = logins;
    // A message is in the heap twice on its way to disk, and must not be what exhausts it.
    long mostFrameBytes = Math.min(options.maxFrameBytes(), Runtime.getRuntime().maxMemory() / 8);
    offer =
        Offer.of(
            options.tightEncoding(),
            options.cache(),
            options.cacheSize(),
            mostFrameBytes,
            options.maxInactivityMillis());
    handshakeMillis = options.handshakeMillis();
  }

  @Override
  public void setUp(Channel channel, String listenerUrl) {
    var wire = new Wire(channel);
    var liveness = new Liveness(channel, wire);
    var commands = new Commands(engine, loop, wire, listenerUrl);
    var decoder = new FrameDecoder(offer);
    var connection = new Connection(loop, wire, liveness, commands);
    StrangerLimit limit = logins == null ? null : new StrangerLimit(wire);
    if (limit != null) {
      channel.pipeline().addLast(limit);
    }
    channel
        .pipeline()
        .addLast(decoder, new LoginGate(channel, logins, wire, commands, limit), connection);
    wire.write(offer.toInfo());
    wire.flush();
    liveness.awaitHandshake(handshakeMillis);
  }
}

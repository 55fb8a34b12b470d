package io.heraldmq.protocols;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.heraldmq.engine.Delivery;
import io.heraldmq.message.ConsumerDetails;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class OutputBudgetTest {
  private static final int TIGHT_BYTES = 1 << 20;
  private static final int SOCKETS = 50;
  private static final int FRAME_BYTES = 1_000;

  private final EngineLoop loop = new EngineLoop(Throwable::printStackTrace);
  private final OutputBudget budget = new OutputBudget(loop, TIGHT_BYTES);
  private final List<Socket> readers = new ArrayList<>();

  @AfterEach
  void stop() throws Exception {
    for (Socket reader : readers) {
      reader.close();
    }
    loop.shutDown();
  }

  @Test
  void socketsThatNobodyReadsShareTheBudgetAndGiveItBack() throws Exception {
    BlockingQueue<Filler> accepted = new LinkedBlockingQueue<>();
    Listener.Protocol protocol =
        (channel, url) -> {
          channel.config().setOption(ChannelOption.SO_SNDBUF, 4_096);
          channel.attr(OutputBudget.KEY).set(budget);
          accepted.add(new Filler(channel));
        };
    var listener =
        new Listener(loop, "tcp", "127.0.0.1", 0, SOCKETS, loop.connections().over(protocol));
    listener.serve();
    List<Filler> fillers = new ArrayList<>();
    for (int i = 0; i < SOCKETS; i++) {
      var reader = new Socket();
      readers.add(reader);
      reader.setReceiveBufferSize(4_096);
      reader.setSoTimeout(30_000);
      reader.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), listener.port()));
      fillers.add(accepted.poll(30, TimeUnit.SECONDS));
    }

    List<Integer> written =
        CompletableFuture.supplyAsync(() -> fillers.stream().map(Filler::fill).toList(), loop)
            .get();

    assertThat(written.get(0)).isGreaterThan(500_000);
    assertThat(written.stream().mapToInt(each -> each).sum()).isLessThan(3 * TIGHT_BYTES);
    for (int i = 0; i < SOCKETS; i++) {
      assertThat(readers.get(i).getInputStream().readNBytes(written.get(i)))
          .hasSize(written.get(i));
    }
    await()
        .until(() -> CompletableFuture.supplyAsync(budget::windowBytes, loop).get() == 512 << 10);
  }

  /** Writes as the engine does: for as long as the socket is writable. */
  private static final class Filler extends SocketPeer {
    Filler(Channel channel) {
      super(channel);
    }

    int fill() {
      int bytes = 0;
      for (; isWritable(); bytes += FRAME_BYTES) {
        write(
            new byte[FRAME_BYTES],
            FRAME_BYTES,
            (byte[] frame, ByteBuf out) -> out.writeBytes(frame));
      }
      flush();
      return bytes;
    }

    @Override
    public void deliver(Delivery delivery) {}

    @Override
    public void endOfMessages(ConsumerDetails consumer) {}

    @Override
    public void closeConsumer(ConsumerDetails consumer) {}

    @Override
    public void verify(Runnable then) {}
  }
}

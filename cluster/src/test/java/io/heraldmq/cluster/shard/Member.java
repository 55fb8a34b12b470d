package io.heraldmq.cluster.shard;

import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.engine.Clock;
import io.heraldmq.engine.Engine;
import io.heraldmq.engine.Host;
import io.heraldmq.openwire.FrameDecoder;
import io.heraldmq.protocols.EngineLoop;
import io.heraldmq.protocols.Gateway;
import io.heraldmq.protocols.Listener;
import io.heraldmq.protocols.Relayed;
import io.heraldmq.protocols.openwire.OpenWireOptions;
import io.heraldmq.store.StoreLimits;
import io.heraldmq.store.StoreThreads;
import io.heraldmq.store.disk.LocalDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** One group as a plain engine on loopback, which a test can kill and start again. */
final class Member {
  final Engine engine;
  final EngineLoop loop;
  final ShardKeeper keeper;
  final Listener routed;
  final Listener direct;

  private final List<ExecutorService> workers = new ArrayList<>();

  Member(int group, Path folder, LoopbackGroups groups) throws IOException {
    loop = new EngineLoop(groups.failures::add);
    Executor journal = worker();
    var threads = new StoreThreads(loop, journal, journal, worker(), worker());
    engine =
        new Engine(
            groups.config,
            new Host(
                LocalDisk.scratch(Files.createDirectories(folder)),
                StoreLimits.NONE,
                threads,
                null,
                loop::executeAfterInput,
                loop::executeAfter,
                Clock.SYSTEM,
                UUID::randomUUID,
                loop.ceiling(),
                loop::fail));
    var gateway = new Gateway(engine, loop, null, worker());
    Listener.Protocol openWire = OpenWireOptions.DEFAULTS.serve(gateway);
    direct = LoopbackGroups.listen(loop, openWire);
    routed =
        LoopbackGroups.listen(
            loop,
            (channel, url) -> {
              new Relayed("tcp://client", false, List.of(), true).attachTo(channel);
              openWire.setUp(channel, url);
              String decoder = channel.pipeline().context(FrameDecoder.class).name();
              channel.pipeline().addAfter(decoder, null, groups.traps.handlerFor(group));
            });
    keeper =
        call(
            () -> {
              engine.start(direct.url());
              return new ShardKeeper(engine, group, groups, groups.map);
            });
    loop.repeat(engine::tick, Engine.TICK_MILLIS);
    direct.serve();
    routed.serve();
  }

  <T> T call(Supplier<T> task) {
    return CompletableFuture.supplyAsync(task, loop).orTimeout(30, TimeUnit.SECONDS).join();
  }

  /** The engine gets no chance to finish anything. */
  void kill() throws IOException, InterruptedException {
    var halt = new IllegalStateException(LoopbackGroups.KILLED);
    CompletableFuture.runAsync(() -> loop.fail(halt), loop).join();
    workers.forEach(ExecutorService::shutdown);
    for (ExecutorService worker : workers) {
      assertThat(worker.awaitTermination(30, TimeUnit.SECONDS)).isTrue();
    }
    loop.shutDown();
    engine.closeFiles();
  }

  private Executor worker() {
    var worker =
        new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            new ThreadPoolExecutor.DiscardPolicy());
    workers.add(worker);
    return worker;
  }
}

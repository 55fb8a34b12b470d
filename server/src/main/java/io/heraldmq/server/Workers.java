package io.heraldmq.server;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Threads that each run their tasks in order, and start only once they have one. */
public final class Workers {
  private final List<ExecutorService> all = new CopyOnWriteArrayList<>();

  /** After {@link #finish}, what little is still handed to it no longer matters, and is dropped. */
  public ExecutorService add(String name) {
    var worker =
        new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            task -> new Thread(task, "herald-" + name),
            new ThreadPoolExecutor.DiscardPolicy());
    all.add(worker);
    return worker;
  }

  /** Waits for the tasks that they have. */
  public void finish() {
    all.forEach(ExecutorService::shutdown);
    try {
      for (ExecutorService worker : all) {
        worker.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}

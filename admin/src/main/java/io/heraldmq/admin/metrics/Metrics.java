package io.heraldmq.admin.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.admin.Admin;
import io.heraldmq.admin.AdminException;
import io.heraldmq.protocols.http.Response;
import io.heraldmq.server.Cluster;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import org.jspecify.annotations.Nullable;

/** Answers {@code /metrics}. Every reading is taken at the scrape: nothing runs in between. */
public final class Metrics {
  private static final String TEXT_FORMAT = "text/plain; version=0.0.4; charset=utf-8";

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Series series = new Series(registry);

  public Metrics() {
    new JvmMemoryMetrics().bindTo(registry);
    new ProcessorMetrics().bindTo(registry);
    new FileDescriptorMetrics().bindTo(registry);
    new UptimeMetrics().bindTo(registry);
  }

  /**
   * @param admin null on a standby or follower
   * @param cluster null for a single broker
   */
  public synchronized Response scrape(@Nullable Admin admin, @Nullable Cluster cluster) {
    series.flag("herald_serving", "1 if a broker in this process is serving", readBroker(admin));
    if (cluster != null) {
      ClusterReadings.read(cluster.view(), series);
    }
    readJvm();
    series.dropThoseNotSet();
    return Response.of(200, TEXT_FORMAT, registry.scrape().getBytes(UTF_8));
  }

  private boolean readBroker(@Nullable Admin admin) {
    try {
      if (admin != null) {
        new BrokerReadings(series).read(admin);
      }
      return admin != null;
    } catch (AdminException unavailable) {
      return false;
    }
  }

  /** Micrometer's binders for these listen to every collection, and look at every thread. */
  private void readJvm() {
    int threads = ManagementFactory.getThreadMXBean().getThreadCount();
    series.set("jvm_threads_live_threads", "Live threads", threads);
    for (GarbageCollectorMXBean each : ManagementFactory.getGarbageCollectorMXBeans()) {
      String[] name = {"gc", each.getName()};
      series.set("jvm_gc_collections_total", "Collections", each.getCollectionCount(), name);
      series.set("jvm_gc_seconds_total", "Time collecting", each.getCollectionTime() / 1e3, name);
    }
  }
}

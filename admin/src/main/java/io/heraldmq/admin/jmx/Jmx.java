package io.heraldmq.admin.jmx;

import io.heraldmq.admin.Admin;
import io.heraldmq.admin.AdminException;
import io.heraldmq.admin.Caller;
import io.heraldmq.engine.config.Identity;
import io.heraldmq.protocols.Gateway;
import io.heraldmq.server.Broker;
import io.heraldmq.server.config.JmxConfig;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One broker's MBeans. Until someone comes to read them, they are one sleeping thread. */
public final class Jmx {
  private static final Logger LOG = LoggerFactory.getLogger(Jmx.class);
  private static final long REST_MILLIS = 1_000;

  private final Admin admin;
  private final Gateway gateway;
  private final JmxConfig config;
  private final CountDownLatch ended = new CountDownLatch(1);
  private @Nullable Catalog catalog;
  private @Nullable JvmBeans jvm;

  private Jmx(Admin admin, Gateway gateway, JmxConfig config) {
    this.admin = admin;
    this.gateway = gateway;
    this.config = config;
  }

  /** It ends with the broker. */
  public static Jmx start(Admin admin, Broker broker, JmxConfig config) {
    var jmx = new Jmx(admin, broker.gateway(), config);
    var unused = broker.ended().thenRun(jmx.ended::countDown);
    var thread = new Thread(jmx::tend, "herald-jmx");
    thread.setDaemon(true);
    thread.start();
    return jmx;
  }

  /** The broker's beans with this caller's rights, and some of the JVM's readings. */
  public synchronized MBeanServer serverFor(Supplier<Caller> caller) {
    if (jvm == null) {
      jvm = new JvmBeans();
    }
    return BeanServer.of(catalog(), jvm, caller);
  }

  private synchronized Catalog catalog() {
    if (catalog == null) {
      catalog = new Catalog(admin, config.domain());
    }
    return catalog;
  }

  private void tend() {
    RemoteJmx remote = null;
    PlatformMirror mirror = null;
    try {
      long restMillis = REST_MILLIS;
      while (!ended.await(restMillis, TimeUnit.MILLISECONDS)) {
        if (remote == null && config.remote() != null) {
          remote = new RemoteJmx(config.remote(), gateway, this::serverFor);
        }
        if (remote != null) {
          remote.keepOpen();
        }
        // The JVM has no MBean server until an agent, a console or the application asks for one.
        if (mirror == null && !MBeanServerFactory.findMBeanServer(null).isEmpty()) {
          var jvmItself = new Caller(Identity.UNCHECKED, "jmx");
          mirror = new PlatformMirror(catalog(), serverFor(() -> jvmItself));
        }
        restMillis = mirror == null ? REST_MILLIS : update(mirror);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      if (remote != null) {
        remote.close();
      }
      if (mirror != null) {
        mirror.close();
      }
    }
  }

  /** Returns the rest until the next: a millisecond for each bean keeps its share of time small. */
  private static long update(PlatformMirror mirror) {
    try {
      return Math.max(REST_MILLIS, mirror.update());
    } catch (AdminException unavailable) {
      LOG.debug("Could not list the beans: {}", unavailable.getMessage());
      return REST_MILLIS;
    }
  }
}

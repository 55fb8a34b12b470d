package io.heraldmq.engine;

import static java.util.Objects.requireNonNullElse;

import io.heraldmq.engine.advisory.Origin;
import io.heraldmq.engine.config.BridgeRules;
import io.heraldmq.engine.config.EngineConfig;
import io.heraldmq.engine.config.Grants;
import io.heraldmq.engine.config.Identity;
import io.heraldmq.engine.event.Event;
import io.heraldmq.engine.event.EventType;
import io.heraldmq.message.ConnectionDetails;
import io.heraldmq.message.Destination;
import java.io.IOException;

/** One broker's state and rules. After construction, use it on the engine thread only. */
public final class Engine {
  /** How often to call {@link #tick}. */
  public static final long TICK_MILLIS = 25;

  static final int LONGEST_ID = 1_024;

  final Core core;
  private final Housekeeping housekeeping;

  /** Recovers the store. Nothing runs on the engine thread before {@link #start}. */
  public Engine(EngineConfig config, Host host) throws IOException {
    core = new Core(config, host);
    housekeeping = new Housekeeping(core);
  }

  /** The URL is where clients reach this broker, for advisories to name. */
  public void start(String url) {
    core.quotas.open();
    core.setOrigin(new Origin(brokerId(), brokerName(), url));
    core.events.accept(new Event.BrokerStarted());
    core.destinations.restore();
    core.subscriptions.restore();
    core.transactions.restore();
    core.sendOnce.restore();
    core.links.restore();
    core.retained.restore();
    core.sessions.restore();
    core.destinations.createConfigured();
    core.turns.request();
  }

  /** The same after a restart, since XA clients tell brokers apart by it. */
  public String brokerId() {
    return requireNonNullElse(
        core.config.brokerId(),
        "ID:herald-" + Long.toUnsignedString(core.store.id(), Character.MAX_RADIX));
  }

  /** As given to {@link #start}. */
  public String url() {
    return core.origin().brokerUrl();
  }

  public boolean schedulesMessages() {
    return core.config.schedulerSupport();
  }

  public String brokerName() {
    return core.config.brokerName();
  }

  /** Applies the policies and grants of this config. Its other settings need a restart. */
  public void reconfigure(EngineConfig config) {
    core.policies = config.policies();
    core.grants = config.grants();
    core.advisories.reconfigure(config);
    core.destinations.onPoliciesChanged();
    core.dispatchers().forEach(dispatcher -> dispatcher.policy = core.policies.of(dispatcher.name));
    core.clients.all().forEach(Client::onGrantsChanged);
    core.turns.request();
  }

  /**
   * Runs the task when it is time to {@link #connect}: at once, or after seeing whether the
   * connection that has this client ID is a dead one.
   */
  public void beforeConnect(ConnectionDetails details, Runnable then) {
    Client rival = core.clients.rivalOf(details);
    if (rival == null) {
      then.run();
    } else {
      rival.peer().verify(then);
    }
  }

  public Client connect(ConnectionDetails details, Identity identity, Peer peer) throws Refusal {
    if (details.connectionId().length() > LONGEST_ID || details.clientId().length() > LONGEST_ID) {
      throw new Refusal(
          Refusal.Kind.OUT_OF_ORDER,
          "A connection or client ID may have %d characters".formatted(LONGEST_ID));
    }
    if (core.stopping) {
      throw new Refusal(Refusal.Kind.OUT_OF_ORDER, "The broker is stopping");
    }
    var client = new Client(core, details, identity, peer);
    core.clients.admit(client);
    core.events.accept(new Event.OfConnection(EventType.CONNECTION_OPENED, details, null));
    core.turns.request();
    return client;
  }

  /** Shows a bridge as down to operators, until the outage is ended. */
  public Outage beginOutage(BridgeRules rules, boolean duplex) {
    return core.links.beginOutage(rules, duplex);
  }

  /** For what is guarded by a destination's grants, but kept outside the engine. */
  public void checkRight(Identity identity, Grants.Right right, Destination destination)
      throws Refusal {
    new Access(core, identity).check(right, destination);
  }

  public Snapshots newSnapshots() {
    return new Snapshots(core);
  }

  public Searches newSearches() {
    return new Searches(core);
  }

  public Shard newShard() {
    return new Shard(core);
  }

  public Controls newControls() {
    return new Controls(core);
  }

  /** Once it is, nothing more may be changed. */
  public boolean isStopping() {
    return core.stopping;
  }

  public void tick() {
    if (core.stopping) {
      return;
    }
    long steadyMillis = core.clock.steadyMillis();
    core.tickMillis = core.clock.epochMillis();
    core.quotas.review();
    core.pullTimers.endThoseDue(steadyMillis);
    core.flowControl.onTick();
    if (!core.unacknowledged.isSpent()) {
      core.hoarders.forEach(Consumer::wake);
      core.hoarders.clear();
    }
    core.scheduler.onTick();
    core.deadLetters.onTick();
    if (core.shardRules != null) {
      core.shardRules.onTick(steadyMillis);
    }
    core.sessions.onTick();
    core.retained.onTick(steadyMillis);
    housekeeping.onTick(steadyMillis);
    core.advisories.beforeFlush();
    core.store.tick(steadyMillis);
  }

  /** Ends every client and makes everything durable. {@code done} never runs if the store fails. */
  public void stop(Runnable done) {
    core.stopping = true;
    core.clients.all().forEach(client -> client.evict("the broker stopped"));
    core.turns.stop();
    core.advisories.beforeFlush();
    core.store.stop(done);
  }

  /** Call it from any thread, once the engine's and the store's threads have ended. */
  public void closeFiles() throws IOException {
    core.quotas.close();
    core.store.closeFiles();
  }
}

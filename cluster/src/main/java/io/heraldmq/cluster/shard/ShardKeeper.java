package io.heraldmq.cluster.shard;

import static java.util.Objects.requireNonNull;

import io.heraldmq.engine.Client;
import io.heraldmq.engine.Engine;
import io.heraldmq.engine.Parcels;
import io.heraldmq.engine.Receipt;
import io.heraldmq.engine.Refusal;
import io.heraldmq.engine.Shard;
import io.heraldmq.engine.ShardRules;
import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.Destination;
import io.heraldmq.message.TransactionId;
import io.heraldmq.store.format.ByteWriter;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * One group's side of sharding: it keeps clients that are not routed away from sharded queues,
 * plays this group's part in commits that span groups, and sends to group 0 the messages that no
 * consumer would look for here. Engine thread only, but for the depths.
 */
public final class ShardKeeper implements ShardRules {
  private static final long ROUND_MILLIS = 500;

  /** A router's link, with the commits that it has left unfinished here. */
  private record Routed(UUID link, Set<Ticket> prepared, Map<Ticket, List<Integer>> decided) {}

  private final Shard shard;
  private final int group;
  private final int groupCount;
  private final ShardMap map;
  private final Resolver resolver;
  private final Map<Client, Routed> routed = new HashMap<>();
  private final Map<UUID, Client> byLink = new HashMap<>();
  private final Parcels parcels;
  private volatile Map<String, Long> depths = Map.of();
  private long nextRoundMillis = Long.MIN_VALUE;
  private boolean sendingStrays;

  /** Call it once the engine has started, and before it has any client. */
  public ShardKeeper(Engine engine, int group, Groups groups, ShardMap map) {
    this.group = group;
    this.map = map;
    groupCount = groups.count();
    shard = engine.newShard();
    parcels = shard.newParcels();
    resolver = new Resolver(shard, groups);
    shard.enforce(this);
  }

  /** Answers what another group's keeper has put to {@link Groups#ask}. */
  public CompletableFuture<byte[]> answer(byte[] question) {
    Control asked;
    Ticket ticket;
    try {
      asked = Control.read(question);
      ticket = requireNonNull(asked.ticket());
    } catch (RuntimeException unreadable) {
      // Thrown, it would stop the engine.
      return CompletableFuture.failedFuture(
          new IOException("it cannot read the question", unreadable));
    }
    boolean yes;
    if (asked.verb() == Control.Verb.WAS_DECIDED) {
      Client deciding = byLink.get(ticket.link());
      if (deciding != null) {
        // Its decision may be on its way, and must not arrive after a "no".
        shard.evict(deciding, "its link to another group ended during a commit");
      }
      yes = shard.hasNote(ticket.key());
    } else {
      yes = shard.prepared().contains(ticket.xid());
    }
    return onceProven(yes);
  }

  /** Takes what another group's keeper has given to {@link Groups#deliver}. */
  public CompletableFuture<byte[]> take(byte[] parcel) {
    return onceProven(parcels.take(parcel));
  }

  /** How many messages each sharded queue had here a moment ago. */
  public Map<String, Long> depths() {
    return depths;
  }

  @Override
  public void checkSend(Client client, Destination destination) throws Refusal {
    if (!routed.containsKey(client)) {
      if (map.isSharded(destination)) {
        throw notRouted(destination);
      }
    } else if (destination.isComposite()
        && map.isSharded(destination)
        && map.shardsOf(destination) == 0) {
      throw new Refusal(
          Refusal.Kind.INVALID_DESTINATION,
          destination
              + " lists a sharded queue with a destination that is not sharded alike."
              + " Send to each by itself, in a transaction if they belong together");
    }
  }

  @Override
  public void checkConsumer(Client client, ConsumerDetails consumer) throws Refusal {
    checkRemoval(client, consumer.destination());
    if (consumer.exclusive() && map.isSpread(consumer.destination())) {
      throw new Refusal(
          Refusal.Kind.INVALID_DESTINATION,
          consumer.destination()
              + " has messages in several shards, so it can have no exclusive consumer."
              + " Use JMSXGroupID to keep messages with one consumer");
    }
  }

  @Override
  public void checkRemoval(Client client, Destination destination) throws Refusal {
    if (!routed.containsKey(client) && map.isSpread(destination)) {
      throw notRouted(destination);
    }
  }

  @Override
  public void onControl(Client client, String text, Consumer<String> result, Receipt receipt) {
    Control request = Control.read(text);
    Client.Request step = () -> result.accept(Control.resultText(carryOut(client, request)));
    if (request.verb() == Control.Verb.PREPARE || request.verb() == Control.Verb.DECIDE) {
      shard.performAfterSends(client, requireNonNull(request.transaction()), receipt, step);
    } else {
      client.perform(receipt, step);
    }
  }

  @Override
  public void onEnded(Client client) {
    Routed ended = routed.remove(client);
    if (ended != null) {
      byLink.remove(ended.link());
      ended.prepared().forEach(resolver::settle);
      ended.decided().forEach(resolver::forgetOnceDone);
    }
  }

  @Override
  public boolean isSpread(Destination queue) {
    return map.isSpread(queue);
  }

  @Override
  public boolean isStray(Destination queue) {
    return group != 0 && !map.isSpread(queue);
  }

  @Override
  public void onTick(long steadyMillis) {
    resolver.onTick(steadyMillis);
    if (steadyMillis < nextRoundMillis) {
      return;
    }
    nextRoundMillis = steadyMillis + ROUND_MILLIS;
    if (map.hasShardedQueues()) {
      depths = shard.sizesOf(map::isSharded);
    }
    if (group != 0 && !sendingStrays) {
      sendStrays();
    }
  }

  /** An operator's move leaves them here, and so does a change of the config. */
  private void sendStrays() {
    sendingStrays = true;
    parcels.next(
        this::isStray,
        parcel -> {
          sendingStrays = parcel != null;
          if (parcel != null) {
            resolver.deliver(
                parcel,
                () -> {
                  parcels.onDelivered();
                  sendStrays();
                });
          }
        });
  }

  private CompletableFuture<byte[]> onceProven(boolean yes) {
    var answer = new CompletableFuture<byte[]>();
    shard.whenProven(() -> answer.complete(new ByteWriter().flag(yes).toBytes()));
    return answer;
  }

  private List<Integer> carryOut(Client client, Control request) throws Refusal {
    if (request.verb() == Control.Verb.HELLO) {
      UUID link = requireNonNull(request.ticket()).link();
      routed.put(client, new Routed(link, new HashSet<>(), new HashMap<>()));
      byLink.put(link, client);
      // Under another map, a number that "went elsewhere" might come here after all, and be lost.
      shard.scopeSends(client, "/" + request.numbers().get(0) + "/");
      return List.of();
    }
    Routed state = routed.get(client);
    if (state == null) {
      throw new Refusal(Refusal.Kind.OUT_OF_ORDER, "The link has not said who it is");
    }
    if (request.verb() == Control.Verb.HAS_NO_JOBS) {
      if (shard.hasScheduled()) {
        throw new Refusal(
            Refusal.Kind.INVALID_MESSAGE,
            "Other shards have scheduled messages, which BROWSE cannot show."
                + " List them with herald scheduled, or the JSON API");
      }
      return List.of();
    }
    return request.ticket() == null
        ? onBranch(client, requireNonNull(request.transaction()), request)
        : onCommit(client, state, request.ticket(), request);
  }

  private List<Integer> onBranch(Client client, TransactionId id, Control request) throws Refusal {
    if (request.verb() == Control.Verb.FAIL) {
      shard.fail(client, id, "an acknowledgement does not match what its consumer was sent");
      return List.of();
    }
    if (shard.isPrepared(client, id)) {
      return List.of();
    }
    int[] joins = shard.joins(client, id, groupCount);
    if (request.verb() == Control.Verb.COUNT_JOINS) {
      return Arrays.stream(joins).boxed().toList();
    }
    int number = request.numbers().get(0);
    if (request.verb() == Control.Verb.JOIN && number < groupCount) {
      joins[number]++;
    } else if (request.verb() == Control.Verb.JOIN || joins[group] != number) {
      shard.fail(client, id, "a connection that had worked in it on another shard has ended");
    }
    return List.of();
  }

  private List<Integer> onCommit(Client client, Routed state, Ticket ticket, Control request)
      throws Refusal {
    switch (request.verb()) {
      case PREPARE -> {
        if (shard.prepareAs(client, requireNonNull(request.transaction()), ticket.xid())) {
          state.prepared().add(ticket);
          return List.of(1);
        }
      }
      case DECIDE -> {
        byte[] parts = Control.bytesOf(request.numbers());
        if (!ticket.link().equals(state.link())) {
          throw new Refusal(
              Refusal.Kind.ROLLED_BACK, "The connection was closed during the commit");
        }
        shard.commitWithNote(client, requireNonNull(request.transaction()), ticket.key(), parts);
        state.decided().put(ticket, request.numbers());
      }
      case COMMIT, ROLL_BACK -> {
        state.prepared().remove(ticket);
        shard.settle(ticket.xid(), request.verb() == Control.Verb.COMMIT);
      }
      case FORGET -> {
        state.decided().remove(ticket);
        shard.deleteNote(ticket.key());
      }
      default ->
          throw new Refusal(Refusal.Kind.OUT_OF_ORDER, "A link cannot ask " + request.verb());
    }
    return List.of();
  }

  private static Refusal notRouted(Destination destination) {
    return new Refusal(
        Refusal.Kind.INVALID_DESTINATION,
        destination
            + " has messages in several shards, and this connection reaches only one."
            + " Only OpenWire clients can use sharded queues and their dead-letter queues");
  }
}

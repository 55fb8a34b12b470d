package io.heraldmq.engine;

import io.heraldmq.engine.config.Policy;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.ByteWriter;
import java.util.List;

/** Where scheduled messages wait. To routing and transactions it is one more destination. */
final class Schedules extends Place {
  static final Destination NAME = Destination.topic("ActiveMQ.Scheduler.Management");

  private static final String KEY = "scheduler";

  final Dispatcher dispatcher;

  Schedules(Core core) {
    super(NAME, Policy.DEFAULT);
    byte[] saved = core.store.catalog().get(KEY);
    long id = saved == null ? core.newBacklogId() : new ByteReader(saved).number();
    if (saved == null) {
      core.store.put(KEY, new ByteWriter().number(id).toBytes());
    }
    dispatcher = new Dispatcher(core, Dispatcher.Role.QUEUE, NAME, policy, core.store.backlog(id));
  }

  @Override
  List<Dispatcher> takers(Message message) {
    return dispatchers();
  }

  @Override
  List<Dispatcher> dispatchers() {
    return List.of(dispatcher);
  }

  @Override
  boolean keepsMessages() {
    return true;
  }

  @Override
  boolean storesMessages() {
    return true;
  }
}
